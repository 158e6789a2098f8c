@tool
extends EditorPlugin

const Exporter := preload("exporter.gd")
const Importer := preload("importer.gd")

# A .csv file stays a translation until the Import dock says otherwise.
var _importers: Array[EditorImportPlugin] = [
	Importer.new("spec", ["toml", "xlsx", "ods", "tsv"], 1.0),
	Importer.new("sheet", ["csv"], 0.5),
]
var _exporter := Exporter.new()
var _files := EditorInterface.get_resource_filesystem()


func _enter_tree() -> void:
	for importer in _importers:
		add_import_plugin(importer)
	add_export_plugin(_exporter)
	_exporter.beginning.connect(_reimport_outdated)
	_files.filesystem_changed.connect(_reimport_outdated)


func _exit_tree() -> void:
	_files.filesystem_changed.disconnect(_reimport_outdated)
	_exporter.beginning.disconnect(_reimport_outdated)
	remove_export_plugin(_exporter)
	for importer in _importers:
		remove_import_plugin(importer)


## The editor calls this before it runs the game.
func _build() -> bool:
	_reimport_outdated()
	return true


## Godot reimports a file when it changes, but not when one that it includes does.
func _reimport_outdated() -> void:
	var outdated := _specs_in(_files.get_filesystem()).filter(_is_outdated)
	if outdated:
		_files.reimport_files(outdated)


func _specs_in(folder: EditorFileSystemDirectory) -> Array[String]:
	var paths: Array[String] = []
	for file in folder.get_file_count():
		if folder.get_file_type(file) == "FairdrawSpec" and folder.get_file_import_is_valid(file):
			paths.append(folder.get_file_path(file))
	for inner in folder.get_subdir_count():
		paths.append_array(_specs_in(folder.get_subdir(inner)))
	return paths


func _is_outdated(path: String) -> bool:
	var spec: FairdrawSpec = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	if spec.file_error:
		return FairdrawSpec.read_file(path).file_error != spec.file_error
	var sources: Dictionary = spec.get_meta(Importer.SOURCES, {})
	return sources.keys().any(func(file: String) -> bool: return FileAccess.get_md5(file) != sources[file])
