using System;
using System.IO;
using System.Linq;
using Fairdraw;
using UnityEditor.AssetImporters;

/// <summary>Runs the importer against stand-ins for Unity.</summary>
static class Program
{
    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("failed: " + what);
    }

    static AssetImportContext Import(string path, string text)
    {
        File.WriteAllText(path, text);
        var context = new AssetImportContext { assetPath = path };
        new SpecImporter().OnImportAsset(context);
        return context;
    }

    static void Main()
    {
        string folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
        string spec = Path.Combine(folder, "loot.toml"), sheet = Path.Combine(folder, "gems.csv");
        File.WriteAllText(sheet, "item,weight\nruby,1\n");
        AssetImportContext sound = Import(spec, "include = ['gems.csv']\nkind = 'bag'\nitems = ['gems']");
        AssetImportContext broken = Import(spec, "kind = 'bag'\nitemz = ['a']");
        Directory.Delete(folder, true);

        Expect(new Randomizer(((SpecAsset)sound.mainObject).Spec, 1).DrawName() == "ruby", "an asset needs no files");
        Expect(sound.Sources.SequenceEqual(new[] { sheet }) && sound.Errors.Count == 0, "it follows what it includes");
        Expect(broken.Errors.Single().Contains("loot.toml:2:1: unknown key"), "an error has its line");
        Expect(((SpecAsset)broken.mainObject).error == broken.Errors[0], "the inspector has it too");
        Expect(broken.Sources.SequenceEqual(new[] { sheet }), "mending another file imports it again");
        Console.WriteLine("Unity's importer, on stand-ins: 5 passed, 0 failed");
    }
}
