@tool
extends EditorExportPlugin
## Keeps an old or a broken spec from being exported in silence.

signal beginning


func _get_name() -> String:
	return "fairdraw"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	beginning.emit()


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if type == "FairdrawSpec":
		var spec: FairdrawSpec = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		if spec.get_error():
			push_error("%s is exported broken: %s" % [path, spec.get_error()])
