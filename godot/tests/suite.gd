extends SceneTree
## Takes the path of the corpus after `--`. Exits with 1 if anything fails.

var corpus: String = OS.get_cmdline_user_args()[0]
var passed := 0
var failed := 0


func _initialize() -> void:
	for row in rows("pinned.tsv"):
		pinned(row)
	for row in rows("pinned-long.tsv"):
		pinned_long(row)
	released_saves()
	pinned_setup()
	refusals()
	long_frames()
	await extended_spawner()
	await whack_a_mole()
	print("Godot: %d passed, %d failed" % [passed, failed])
	quit(1 if failed else 0)


func expect(got: Variant, wanted: Variant, what: String) -> void:
	if got == wanted:
		passed += 1
	else:
		failed += 1
		printerr("failed: %s: got %s, not %s" % [what, got, wanted])


func lines(file: String) -> PackedStringArray:
	return FileAccess.get_file_as_string(corpus.path_join(file)).split("\n", false)


func rows(file: String) -> Array:
	return Array(lines(file).slice(1)).map(func(line: String) -> PackedStringArray: return line.split("\t"))


## A seed past 2^63 wraps round, and keeps its bits.
func seed_of(digits: String) -> int:
	var value := 0
	for digit in digits:
		value = value * 10 + int(digit)
	return value


func pinned(row: PackedStringArray) -> void:
	var spec := FairdrawSpec.parse(row[0])
	var player := spec.randomizer(seed_of(row[1]), row[2])
	expect(",".join(player.peek(40)), row[3], "a peek at " + row[0])
	expect(player.draw() + "," + ",".join(player.draw_many(39)), row[3], row[0])
	expect(player.save_state(), row[4], "the save of " + row[0])
	var other := spec.randomizer(0)
	expect(other.load_state(row[4]), OK, "loading " + row[0])
	expect(",".join(other.draw_many(40)), row[5], "the draws after the save of " + row[0])


func mixed(digest: int, value: int) -> int:
	return ((digest ^ (value & 0xffffffff)) * 16777619) & 0xffffffff


func pinned_long(row: PackedStringArray) -> void:
	var spec := FairdrawSpec.parse(row[1])
	var items := spec.get_items()
	var player := spec.randomizer(seed_of(row[2]))
	var digest := 2166136261
	for step in row[3].split(";"):
		match Array(step.split(" ")):
			["draw", var count]:
				digest = mixed(digest, player.draw_index())
				for item in player.draw_indices(int(count) - 1):
					digest = ((digest ^ item) * 16777619) & 0xffffffff
			["roll", var drop, var count]:
				for _roll in int(count):
					for thing in player.roll(drop):
						digest = mixed(mixed(digest, items.find(thing.item)), thing.quantity)
			["set", var input, var value]:
				player.set_input(input, int(value))
			["exclude", var item]:
				player.set_excluded(item)
			["allow", var item]:
				player.set_excluded(item, false)
			["reload"]:
				player.load_state(player.save_state())
	expect(digest, int(row[4]), row[0])


## Saves of both formats go on as they always have.
func released_saves() -> void:
	var spec := FairdrawSpec.read_file(corpus.path_join("format-1.toml"))
	for file in ["format-1.txt", "format-2.txt"]:
		var pins := lines(file)
		var player := spec.randomizer(0)
		expect(player.load_state(pins[1]), OK, "loading " + file)
		var drops := ""
		while drops.length() < pins[2].length():
			var things := player.roll("boss").map(func(thing: Dictionary) -> String: return '("%s", %d)' % [thing.item, thing.quantity])
			drops += "[%s]" % ", ".join(things)
		expect(drops, pins[2], "the drops after " + file)

		var spawner := FairdrawSpawner.new()
		spawner.spec = spec
		expect(spawner.load_state(pins[4]), OK, "loading the level of " + file)
		expect(spawner.save_state(), lines("format-2.txt")[4], "the level of " + file)
		spawner.free()


func pinned_setup() -> void:
	var pins := lines("setup.txt")
	var spec := FairdrawSpec.read_file(corpus.path_join("setup.toml"))
	var player := spec.randomizer_with(7, ["players", 42], {"luck": 5}, ["junk"])
	expect(",".join(player.draw_many(25)), pins[0], "streams, inputs and exclusions")
	expect(player.counters().main, {"chest": 3, "coin": 1, "junk": 0}, "the counters")
	expect(player.counter("chest"), 3, "one counter")
	expect([player.get_inputs(), player.get_excluded()], [{"luck": 5}, PackedStringArray(["junk"])], "the setting")
	var other := spec.randomizer(0)
	other.load_state(JSON.stringify(JSON.parse_string(player.save_state())))
	expect(other.draw_many(25), player.draw_many(25), "a save that has been through Godot's JSON")


func refusals() -> void:
	Engine.print_error_messages = false
	var broken := FairdrawSpec.parse('kind = "bag"\nitemz = ["a"]')
	var line := broken.get_error_line()
	var player := FairdrawSpec.parse("7-bag").randomizer(1)
	var before := player.save_state()
	var results := [broken.randomizer(1), player.roll("boss"), player.draw_many(-1), player.set_input("luck", 1), player.load_state("{")]
	Engine.print_error_messages = true
	expect(line, 2, "an error's line")
	expect(results, [null, [], PackedStringArray(), ERR_INVALID_PARAMETER, ERR_INVALID_PARAMETER], "refusals")
	expect(player.save_state(), before, "the state after refusals")


func long_frames() -> void:
	var spawner := FairdrawSpawner.new()
	spawner.spec = load("res://whack/level.toml")
	spawner.spawned.connect(func(slot: int, _item: String) -> void: spawner.hit(slot))
	spawner.start()
	spawner.advance(1000)
	expect(spawner.get_score(), 22 * 100 + 4 * 500 - 3 * 300, "hits from a handler, within one long frame")
	spawner.free()


class OwnSpawner extends FairdrawSpawner:
	func _ready() -> void:
		pass

	func _process(_delta: float) -> void:
		pass


func extended_spawner() -> void:
	var spawner := OwnSpawner.new()
	var excluded: Array[String] = ["junk"]
	spawner.spec = FairdrawSpec.read_file(corpus.path_join("setup.toml"))
	spawner.get_grid()
	var inputs: Dictionary[String, int] = {"luck": 5}
	spawner.inputs = inputs
	spawner.excluded = excluded
	spawner.autostart = true
	root.add_child(spawner)
	await spawner.spawned
	expect(JSON.parse_string(spawner.save_state()).objects.setting, {"inputs": {"luck": 5.0}, "excluded": ["junk"]}, "a spawner's setting")
	spawner.queue_free()


## Presses the button of all but the bombs, as each appears.
func whack_a_mole() -> void:
	var game: Control = load("res://whack/whack.tscn").instantiate()
	root.add_child(game)
	await process_frame
	var press := func(slot: int, item: String) -> void:
		if item != "bomb":
			game.holes.get_child(slot).pressed.emit()
	game.spawner.spawned.connect(press)
	for _round in 2:
		var total: int = await game.spawner.finished
		expect(total, 22 * 100 + 4 * 500, "a perfect score")
		expect([game.score.text, game.again.visible], ["Score: 4200", true], "the end of the game")
		game.again.pressed.emit()
