using System.IO;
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
            try
            {
                using (var spec = Spec.Load(FileUtil.GetPhysicalPath(context.assetPath)))
                {
                    asset.text = spec.Text();
                    foreach (string file in spec.IncludedFiles())
                        context.DependsOnSourceAsset(FileUtil.GetLogicalPath(file.Replace(Path.DirectorySeparatorChar, '/')));
                }
            }
            catch (FairdrawException error)
            {
                asset.error = error.Message;
                context.LogImportError(error.Message);
            }
            context.AddObjectToAsset("spec", asset);
            context.SetMainObject(asset);
        }
    }
}
