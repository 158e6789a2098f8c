@tool
extends EditorImportPlugin
## Makes a FairdrawSpec of a file, with all that it includes, so that a game needs no other.

## The key under which a spec notes the MD5 of each file that it included.
const SOURCES := &"sources"

var _name: String
var _extensions: PackedStringArray
var _priority: float


func _init(name: String, extensions: PackedStringArray, priority: float) -> void:
	_name = name
	_extensions = extensions
	_priority = priority


static func described(broken: FairdrawSpec) -> String:
	var error := broken.get_error().replace(ProjectSettings.globalize_path("res://"), "res://")
	if broken.get_error_line() == 0:
		error += '\nIf a file is only included, or is no spec, pick "Keep File" for it in the Import dock.'
	return error


## A broken spec is a resource too, since Godot never tries a failed import again.
func _import(path: String, save_path: String, _options: Dictionary, _variants: Array[String], _generated: Array[String]) -> Error:
	var spec := FairdrawSpec.read_file(path)
	if spec.get_error():
		push_error(described(spec))
	var sources := {}
	for file in spec.get_included_files():
		sources[ProjectSettings.localize_path(file)] = FileAccess.get_md5(file)
	spec.set_meta(SOURCES, sources)
	return ResourceSaver.save(spec, save_path + "." + _get_save_extension())


func _get_importer_name() -> String:
	return "fairdraw." + _name


func _get_visible_name() -> String:
	return "fairdraw " + _name


func _get_recognized_extensions() -> PackedStringArray:
	return _extensions


func _get_priority() -> float:
	return _priority


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "FairdrawSpec"


func _get_preset_count() -> int:
	return 0


func _get_import_order() -> int:
	return IMPORT_ORDER_DEFAULT


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _can_import_threaded() -> bool:
	return false
