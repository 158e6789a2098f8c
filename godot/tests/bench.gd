extends SceneTree
## Times a draw from GDScript, beside what a script would otherwise use.

const DRAWS := 1_000_000
const ROUNDS := 7

var random := RandomNumberGenerator.new()


class HandBag:
	var full: Array[String]
	var left: Array[String] = []

	func _init(items: Array[String]) -> void:
		full = items

	func draw() -> String:
		if left.is_empty():
			left = full.duplicate()
			left.shuffle()
		return left.pop_back()


func _initialize() -> void:
	for size in [5, 100, 1000]:
		weights(size)
	for size in [7, 105]:
		bag(size)
	for monsters in [25, 250]:
		rolls(monsters)
	quit()


func weights(size: int) -> void:
	var items := {}
	for item in size:
		items["i%d" % item] = item + 1
	var typed := PackedFloat32Array(items.values())
	var player := FairdrawSpec.parse(JSON.stringify({"kind": "weighted", "items": items})).randomizer(1)
	var ours := func() -> void:
		for _draw in DRAWS:
			player.draw_index()
	var theirs := func() -> void:
		for _draw in DRAWS:
			random.rand_weighted(typed)
	compare("%d weights" % size, ours, "rand_weighted", theirs)


func bag(size: int) -> void:
	var items: Array[String] = []
	for item in size:
		items.append("i%d" % item)
	var by_hand := HandBag.new(items)
	var player := FairdrawSpec.parse(JSON.stringify({"kind": "bag", "items": items})).randomizer(1)
	var ours := func() -> void:
		for _draw in DRAWS:
			player.draw()
	var theirs := func() -> void:
		for _draw in DRAWS:
			by_hand.draw()
	compare("a bag of %d" % size, ours, "a bag in GDScript", theirs)


func rolls(monsters: int) -> void:
	var drops := {}
	for monster in monsters:
		drops["m%d" % monster] = {"rolls": {"gold": {"quantity": "2d6"}, "hide": "40%"}}
	var player := FairdrawSpec.parse(JSON.stringify({"drops": drops})).randomizer(1)
	var ours := func() -> void:
		for _draw in DRAWS:
			player.roll("m7")
	var theirs := func() -> void:
		for _draw in DRAWS:
			wolf()
	compare("a drop, of %d" % monsters, ours, "the same in GDScript", theirs)


func wolf() -> Array[Dictionary]:
	var things: Array[Dictionary] = [{"item": "gold", "quantity": random.randi_range(1, 6) + random.randi_range(1, 6)}]
	if random.randf() < 0.4:
		things.append({"item": "hide", "quantity": 1})
	return things


## The two take turns, and each keeps its best round.
func compare(work: String, ours: Callable, peer: String, theirs: Callable) -> void:
	var best := Vector2.INF
	for _round in ROUNDS:
		best = best.min(Vector2(nanoseconds(ours), nanoseconds(theirs)))
	print("%s: %.0f ns; %s: %.0f ns; ratio %.2f" % [work, best.x, peer, best.y, best.y / best.x])


func nanoseconds(draws: Callable) -> float:
	var start := Time.get_ticks_usec()
	draws.call()
	return (Time.get_ticks_usec() - start) * 1000.0 / DRAWS
