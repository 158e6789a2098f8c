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

        [ThreadStatic] static Roll[] rolled;

        /// <summary>The items' names. Draws are positions in this list.</summary>
        public IReadOnlyList<string> Items { get; }

        public Randomizer(Spec spec, ulong seed, string stream = null) : this(spec, Setup.Of(seed, stream)) { }

        /// <summary>With any streams, inputs and exclusions.</summary>
        public Randomizer(Spec spec, Setup setup)
        {
            using (Handle native = setup.ToNative()) Check(fd_randomizer_from(spec.Handle, native, out pointer));
            handle = new Handle(pointer, fd_randomizer_free);
            Items = spec.Items;
        }

        /// <summary>A shuffled bag of the numbers from 0 to count - 1.</summary>
        public static Randomizer Bag(int count, ulong seed, string stream = null)
        {
            if (count < 1) throw new ArgumentOutOfRangeException(nameof(count), "a bag needs at least one item");
            using (var spec = new Spec("kind = 'bag'\nitems = [" + string.Join(", ", Enumerable.Range(0, count)) + "]"))
                return new Randomizer(spec, seed, stream);
        }

        public int Draw()
        {
            if (pointer == IntPtr.Zero) throw new ObjectDisposedException(nameof(Randomizer));
            Check(fd_draw(pointer, out int item));
            GC.KeepAlive(handle);
            return item;
        }

        public string DrawName() => Items[Draw()];

        /// <summary>Draws into every place.</summary>
        public void Fill(int[] items) => Check(fd_fill(handle, items, Length(items)));

        /// <summary>Writes the next draws without making them.</summary>
        public void Peek(int[] items) => Check(fd_peek(handle, items, Length(items)));

        /// <summary>Each item's exact chance on the next draw.</summary>
        public double[] Odds()
        {
            var odds = new double[Items.Count];
            Check(fd_odds(handle, odds, Length(odds)));
            return odds;
        }

        /// <summary>Rolls a drop.</summary>
        public Roll[] Roll(string drop)
        {
            var rolls = new List<Roll>();
            Roll(drop, rolls);
            return rolls.ToArray();
        }

        /// <summary>The same, in place of what a list holds. This makes no garbage once the list has grown.</summary>
        public void Roll(string drop, List<Roll> rolls)
        {
            byte[] name = Briefly(drop);
            Check(fd_drop_size(handle, name, out UIntPtr size));
            if (rolled == null || rolled.Length < (int)size) rolled = new Roll[(int)size];
            Check(fd_roll(handle, name, rolled, size, out UIntPtr count));
            rolls.Clear();
            for (int index = 0; index < (int)count; index++) rolls.Add(rolled[index]);
        }

        /// <summary>Goes back to a full bag and no history. The generator rolls on.</summary>
        public void Reset() => Check(fd_reset(handle));

        /// <summary>Sets an input. Counts carry over.</summary>
        public void SetInput(string name, long value) => Check(fd_set_input(handle, Briefly(name), value));

        /// <summary>Makes an item count as 0, or count again.</summary>
        public void SetExcluded(string name, bool excluded = true) => Check(fd_set_excluded(handle, Briefly(name), excluded));

        /// <summary>A counter, such as a pity tier's misses.</summary>
        public long Counter(string name, string table = "main")
        {
            Check(fd_counter(handle, Utf8(table), Utf8(name), out long value));
            return value;
        }

        /// <summary>Every counter, by table and then by name.</summary>
        public Dictionary<string, Dictionary<string, long>> Counters()
        {
            Check(fd_counters(handle, out IntPtr list, out UIntPtr count));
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
            Check(fd_set_counter(handle, Utf8(table), Utf8(name), value));

        /// <summary>The whole state, as JSON.</summary>
        public string Save()
        {
            Check(fd_save(handle, out IntPtr save));
            return Take(save);
        }

        /// <summary>Goes on from a save, and lists what an edit of the spec has changed.</summary>
        public string[] Load(string save)
        {
            Check(fd_load(handle, Utf8(save), out IntPtr lines));
            fd_string_free(lines);
            Changes = LatestChanges();
            return Array.ConvertAll(Changes, change => change.Text);
        }

        /// <summary>What the latest <see cref="Load"/> listed, as data.</summary>
        public Change[] Changes { get; private set; } = new Change[0];

        public void Dispose()
        {
            pointer = IntPtr.Zero;
            handle.Dispose();
        }
    }
}
