using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Fairdraw
{
    /// <summary>Other tools claim sheets too, so for those it has to be picked in the inspector.</summary>
    [ScriptedImporter(1, new[] { "toml" }, new[] { "csv", "json", "ods", "tsv", "xlsx" })]
    public sealed class SpecImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            // A broken spec is still an asset, so that the fields which hold it keep it.
            var asset = ScriptableObject.CreateInstance<SpecAsset>();
            string path = FileUtil.GetPhysicalPath(context.assetPath);
            IEnumerable<string> sources;
            try
            {
                using (var spec = Spec.Load(path))
                {
                    asset.text = spec.Text();
                    sources = spec.IncludedFiles();
                }
            }
            catch (FairdrawException error)
            {
                asset.error = error.Message;
                // With no line, it may be a file that is only included, or that is another tool's.
                if (error.Line > 0) context.LogImportError(error.Message);
                else context.LogImportWarning(error.Message);
                // The cause may be in any file that it could include.
                sources = Directory.EnumerateFiles(Path.GetDirectoryName(path), "*", SearchOption.AllDirectories)
                    .Where(file => file != path && Regex.IsMatch(file, @"\.(toml|json|csv|tsv|txt|xlsx?|ods)$", RegexOptions.IgnoreCase));
            }
            foreach (string file in sources)
                context.DependsOnSourceAsset(FileUtil.GetLogicalPath(file.Replace(Path.DirectorySeparatorChar, '/')));
            context.AddObjectToAsset("spec", asset);
            context.SetMainObject(asset);
        }
    }
}
