using System;
using static Fairdraw.Native;

namespace Fairdraw
{
    /// <summary>The whack-a-mole level of a spec with a [spawner], for one thread at a time.</summary>
    public sealed class Spawner : IDisposable
    {
        readonly Handle handle;

        public Spawner(Spec spec, ulong seed, string stream = null) : this(spec, Setup.Of(seed, stream)) { }

        /// <summary>With any streams, inputs and exclusions. They hold for the whole level.</summary>
        public Spawner(Spec spec, Setup setup)
        {
            IntPtr spawner;
            using (Handle native = setup.ToNative()) Check(fd_spawner_from(spec.Handle, native, out spawner));
            handle = new Handle(spawner, fd_spawner_free);
        }

        public Level Level
        {
            get
            {
                Check(fd_spawner_level(handle, out Level level));
                return level;
            }
        }

        /// <summary>Starts or resumes.</summary>
        public void Start() => Check(fd_spawner_start(handle));

        public void Pause() => Check(fd_spawner_pause(handle));

        /// <summary>Makes the level ready again, reshuffled.</summary>
        public void Restart() => Check(fd_spawner_restart(handle));

        /// <summary>Lets time pass. Read what happened with <see cref="NextEvent"/>.</summary>
        public void Advance(double seconds) => Check(fd_spawner_advance(handle, checked((ulong)Math.Round(seconds * 1e9))));

        public void Hit(int slot) => Check(fd_spawner_hit(handle, slot));

        /// <summary>Takes the oldest event not yet read, if there is one.</summary>
        public bool NextEvent(out LevelEvent next)
        {
            Check(fd_spawner_next_event(handle, out next));
            return next.Kind != EventKind.None;
        }

        /// <summary>Writes the item in each slot, or -1.</summary>
        public void Slots(int[] items) => Check(fd_spawner_slots(handle, items, Length(items)));

        /// <summary>The whole state, as JSON.</summary>
        public string Save()
        {
            Check(fd_spawner_save(handle, out IntPtr save));
            return Take(save);
        }

        /// <summary>Goes on from a save, and lists what an edit of the spec has changed.</summary>
        public string[] Load(string save)
        {
            Check(fd_spawner_load(handle, Utf8(save), out IntPtr lines));
            fd_string_free(lines);
            Changes = LatestChanges();
            return Array.ConvertAll(Changes, change => change.Text);
        }

        /// <summary>What the latest <see cref="Load"/> listed, as data.</summary>
        public Change[] Changes { get; private set; } = new Change[0];

        public void Dispose() => handle.Dispose();
    }
}
