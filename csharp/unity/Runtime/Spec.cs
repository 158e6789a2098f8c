using System;
using System.Collections.Generic;
using static Fairdraw.Native;

namespace Fairdraw
{
    /// <summary>A loaded spec. Any number of randomizers can share it, and they may outlive it.</summary>
    public sealed class Spec : IDisposable
    {
        internal readonly Handle Handle;

        /// <summary>The items' names. Draws are positions in this list.</summary>
        public IReadOnlyList<string> Items { get; }

        /// <summary>Loads TOML, JSON, a preset by its name, dice such as "2d6+1", or a chance such as "5%".</summary>
        public Spec(string source) : this(Parsed(source)) { }

        /// <summary>Loads a TOML or JSON file or a sheet, with the files that it includes.</summary>
        public static Spec Load(string path)
        {
            CheckVersion();
            Check(fd_spec_load(Utf8(path), out IntPtr spec));
            return new Spec(spec);
        }

        static IntPtr Parsed(string source)
        {
            CheckVersion();
            Check(fd_spec_parse(Utf8(source), out IntPtr spec));
            return spec;
        }

        Spec(IntPtr spec)
        {
            Handle = new Handle(spec, fd_spec_free);
            var items = new string[(int)fd_spec_item_count(Handle)];
            for (int item = 0; item < items.Length; item++)
            {
                Check(fd_spec_item(Handle, item, out IntPtr name));
                items[item] = Read(name);
            }
            Items = items;
        }

        /// <summary>Its TOML or JSON, in one piece with all that it includes.</summary>
        public string Text()
        {
            Check(fd_spec_text(Handle, out IntPtr text));
            return Take(text);
        }

        /// <summary>The paths of the files that it included.</summary>
        public string[] IncludedFiles()
        {
            Check(fd_spec_included(Handle, out IntPtr lines));
            return Take(lines).Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);
        }

        /// <summary>The catalog's label for an item or a table, or else its name.</summary>
        public string Label(string name)
        {
            Check(fd_spec_label(Handle, Utf8(name), out IntPtr label));
            return Take(label);
        }

        public void Dispose() => Handle.Dispose();
    }
}
