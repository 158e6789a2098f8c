extends Control
## A whole game: the spawner decides, and this shows.

@onready var spawner: FairdrawSpawner = $Spawner
@onready var holes: GridContainer = %Holes
@onready var score: Label = %Score
@onready var again: Button = %Again


func _ready() -> void:
	spawner.seed = randi()
	var grid := spawner.get_grid()
	holes.columns = grid.x
	for slot in grid.x * grid.y:
		var hole := Button.new()
		hole.custom_minimum_size = Vector2(160, 160)
		hole.pressed.connect(spawner.hit.bind(slot))
		holes.add_child(hole)

	spawner.spawned.connect(_show)
	spawner.expired.connect(func(slot: int, _item: String) -> void: _show(slot, ""))
	spawner.scored.connect(func(slot: int, _item: String, _points: int) -> void: _show(slot, ""))
	spawner.finished.connect(func(_total: int) -> void: again.show())
	again.pressed.connect(_play_again)
	spawner.start()


func _show(slot: int, item: String) -> void:
	holes.get_child(slot).text = item
	score.text = "Score: %d" % spawner.get_score()


func _play_again() -> void:
	again.hide()
	spawner.restart()
	spawner.start()
