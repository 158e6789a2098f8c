using System;
using static Fairdraw.Native;

namespace Fairdraw
{
    /// <summary>
    /// What a new randomizer or spawner starts with: a seed, its streams, and inputs and exclusions.
    /// Each method gives a new setup, so one can be the base of many.
    /// </summary>
    public sealed class Setup
    {
        readonly ulong seed;
        // The calls that have been asked for, in order.
        readonly Action<Handle> calls;

        public Setup(ulong seed) : this(seed, null) { }

        Setup(ulong seed, Action<Handle> calls)
        {
            this.seed = seed;
            this.calls = calls;
        }

        internal static Setup Of(ulong seed, string stream) =>
            stream == null ? new Setup(seed) : new Setup(seed).Stream(stream);

        /// <summary>The stream with this name. Streams nest.</summary>
        public Setup Stream(string name) => Then(setup => Check(fd_setup_stream(setup, Utf8(name))));

        /// <summary>The stream with this number, such as a player's id.</summary>
        public Setup Numbered(ulong number) => Then(setup => Check(fd_setup_numbered(setup, number)));

        public Setup Input(string name, long value) => Then(setup => Check(fd_setup_input(setup, Utf8(name), value)));

        /// <summary>Makes an item count as 0.</summary>
        public Setup Exclude(string name) => Then(setup => Check(fd_setup_exclude(setup, Utf8(name))));

        Setup Then(Action<Handle> call) => new Setup(seed, calls + call);

        internal Handle ToNative()
        {
            Check(fd_setup_new(seed, out IntPtr pointer));
            var setup = new Handle(pointer, fd_setup_free);
            calls?.Invoke(setup);
            return setup;
        }
    }
}
