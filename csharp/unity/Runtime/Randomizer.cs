using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using static Fairdraw.Native;

namespace Fairdraw
{
    /// <summary>
    /// One enemy's or player's draws, for one thread at a time. The same spec, seed and stream give
    /// the same draws everywhere. A draw makes no garbage.
    /// </summary>
    public sealed class Randomizer : IDisposable
    {
        readonly Handle handle;
        // Counting a safe handle's references would cost more than the draw. Zero once disposed.
        IntPtr pointer;

        // A native call costs more than a draw, so a long run of draws is served from a peek.
        // A peek copies the state, which is only cheap while there are few items.
        const int ReadAhead = 64, MostItemsToReadAhead = 64;
        readonly int[] ahead;
        int peeked, served, drawsInARow;

        /// <summary>The items' names. Draws are positions in this list.</summary>
        public IReadOnlyList<string> Items { get; }

        public Randomizer(Spec spec, ulong seed, string stream = null) : this(spec, Setup.Of(seed, stream)) { }

        /// <summary>With any streams, inputs and exclusions.</summary>
        public Randomizer(Spec spec, Setup setup)
        {
            using (Handle native = setup.ToNative()) Check(fd_randomizer_from(spec.Handle, native, out pointer));
            handle = new Handle(pointer, fd_randomizer_free);
            Items = spec.Items;
            if (Items.Count <= MostItemsToReadAhead) ahead = new int[ReadAhead];
        }

        /// <summary>A shuffled bag of the numbers from 0 to count - 1.</summary>
        public static Randomizer Bag(int count, ulong seed, string stream = null)
        {
            using (var spec = new Spec("kind = 'bag'\nitems = [" + string.Join(", ", Enumerable.Range(0, count)) + "]"))
                return new Randomizer(spec, seed, stream);
        }

        public int Draw() => served < peeked ? ahead[served++] : DrawNatively();

        int DrawNatively()
        {
            if (pointer == IntPtr.Zero) throw new ObjectDisposedException(nameof(Randomizer));
            if (ahead != null && (peeked > 0 || ++drawsInARow > ReadAhead))
            {
                Check(fd_peek(Settled(), ahead, Length(ahead)));
                peeked = ReadAhead;
                return ahead[served++];
            }
            Check(fd_draw(pointer, out int item));
            GC.KeepAlive(handle);
            return item;
        }

        /// <summary>The native randomizer, once it has made the draws that were served ahead.</summary>
        Handle Settled()
        {
            if (served > 0) Check(fd_fill(handle, ahead, (UIntPtr)served));
            peeked = served = drawsInARow = 0;
            return handle;
        }

        public string DrawName() => Items[Draw()];

        /// <summary>Draws into every place.</summary>
        public void Fill(int[] items) => Check(fd_fill(Settled(), items, Length(items)));

        /// <summary>Writes the next draws without making them.</summary>
        public void Peek(int[] items) => Check(fd_peek(Settled(), items, Length(items)));

        /// <summary>Each item's exact chance on the next draw.</summary>
        public double[] Odds()
        {
            var odds = new double[Items.Count];
            Check(fd_odds(Settled(), odds, Length(odds)));
            return odds;
        }

        public Roll[] Roll(string drop)
        {
            byte[] name = Utf8(drop);
            Check(fd_drop_size(Settled(), name, out UIntPtr size));
            var rolls = new Roll[(int)size];
            Check(fd_roll(Settled(), name, rolls, size, out UIntPtr count));
            Array.Resize(ref rolls, (int)count);
            return rolls;
        }

        /// <summary>Goes back to a full bag and no history. The generator rolls on.</summary>
        public void Reset() => Check(fd_reset(Settled()));

        /// <summary>Sets an input. Counts carry over.</summary>
        public void SetInput(string name, long value) => Check(fd_set_input(Settled(), Utf8(name), value));

        /// <summary>Makes an item count as 0, or count again.</summary>
        public void SetExcluded(string name, bool excluded = true) => Check(fd_set_excluded(Settled(), Utf8(name), excluded));

        /// <summary>A counter, such as a pity tier's misses.</summary>
        public long Counter(string name, string table = "main")
        {
            Check(fd_counter(Settled(), Utf8(table), Utf8(name), out long value));
            return value;
        }

        /// <summary>Every counter, by table and then by name.</summary>
        public Dictionary<string, Dictionary<string, long>> Counters()
        {
            Check(fd_counters(Settled(), out IntPtr list, out UIntPtr count));
            var tables = new Dictionary<string, Dictionary<string, long>>();
            for (int index = 0; index < (int)count; index++)
            {
                var counter = Marshal.PtrToStructure<NativeCounter>(list + index * Marshal.SizeOf<NativeCounter>());
                string table = Read(counter.Table);
                if (!tables.ContainsKey(table)) tables[table] = new Dictionary<string, long>();
                tables[table][Read(counter.Name)] = counter.Value;
            }
            GC.KeepAlive(handle);
            return tables;
        }

        public void SetCounter(string name, long value, string table = "main") =>
            Check(fd_set_counter(Settled(), Utf8(table), Utf8(name), value));

        /// <summary>The whole state, as JSON.</summary>
        public string Save()
        {
            Check(fd_save(Settled(), out IntPtr save));
            return Take(save);
        }

        /// <summary>Goes on from a save, and lists what an edit of the spec has changed.</summary>
        public string[] Load(string save)
        {
            Check(fd_load(Settled(), Utf8(save), out IntPtr lines));
            fd_string_free(lines);
            Changes = LatestChanges();
            return Array.ConvertAll(Changes, change => change.Text);
        }

        /// <summary>What the latest <see cref="Load"/> listed, as data.</summary>
        public Change[] Changes { get; private set; } = new Change[0];

        public void Dispose()
        {
            pointer = IntPtr.Zero;
            peeked = served = 0;
            handle.Dispose();
        }
    }
}
