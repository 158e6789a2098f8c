using UnityEngine;

namespace Fairdraw
{
    /// <summary>What a .toml file in Assets imports as. Drag it onto a field of this type.</summary>
    public sealed class SpecAsset : ScriptableObject
    {
        /// <summary>The spec, with all that it includes.</summary>
        [TextArea(3, 40)] public string text = "";

        /// <summary>What is wrong with the file, and where; or empty.</summary>
        [TextArea(1, 10)] public string error = "";

        Spec spec;
        string loadedText;

        /// <summary>It is loaded once, and shared. Do not dispose of it.</summary>
        public Spec Spec
        {
            get
            {
                if (error != "") throw new System.InvalidOperationException(error);
                // A reimport changes the text of an asset that is already in use.
                if (spec == null || loadedText != text) spec = new Spec(text);
                loadedText = text;
                return spec;
            }
        }
    }
}
