// Stand-ins for the few parts of Unity that the package touches, written from its scripting reference.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
        public string name = "";
        public static T Instantiate<T>(T original, Transform parent) where T : Object => original;
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public class GameObject : Object { }
    public class Transform : Object { }
    public class MonoBehaviour : Object { public Transform transform => null; }
    public static class Debug { public static void Log(object message) => Console.WriteLine(message); }
    public sealed class TextAreaAttribute : Attribute { public TextAreaAttribute(int minLines, int maxLines) { } }
}

namespace UnityEditor
{
    public static class FileUtil
    {
        public static string GetPhysicalPath(string logicalPath) => logicalPath;
        public static string GetLogicalPath(string path) => path;
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string[] exts, string[] overrideExts) { }
    }

    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext context); }

    public sealed class AssetImportContext
    {
        public string assetPath;
        public UnityEngine.Object mainObject;
        public readonly List<string> Sources = new List<string>(), Errors = new List<string>();

        public void DependsOnSourceAsset(string path) => Sources.Add(path);
        public void LogImportError(string message) => Errors.Add(message);
        public void LogImportWarning(string message) { }
        public void AddObjectToAsset(string identifier, UnityEngine.Object added) { }
        public void SetMainObject(UnityEngine.Object main) => mainObject = main;
    }
}
