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

        /// <summary>Loads TOML, JSON, or a preset by its name.</summary>
        public Spec(string source)
        {
            Check(fd_spec_parse(Utf8(source), out IntPtr spec));
            Handle = new Handle(spec, fd_spec_free);
            var items = new string[(int)fd_spec_item_count(Handle)];
            for (int item = 0; item < items.Length; item++)
            {
                Check(fd_spec_item(Handle, item, out IntPtr name));
                items[item] = Read(name);
            }
            Items = items;
        }

        public void Dispose() => Handle.Dispose();
    }
}
