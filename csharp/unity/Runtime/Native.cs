using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Fairdraw
{
    /// <summary>A spec, a save, a name or a value was refused. Nothing was changed.</summary>
    public sealed class FairdrawException : Exception
    {
        /// <summary>The place in a spec, from 1; or 0.</summary>
        public readonly int Line, Column;

        internal FairdrawException(string message, int line, int column) : base(message)
        {
            Line = line;
            Column = column;
        }
    }

    /// <summary>One way in which a save did not fit the spec that loaded it.</summary>
    public sealed class Change
    {
        /// <summary>"edited", "added", "removed", "retired", "renamed", "restored", "moved" or "due".</summary>
        public string Kind { get; internal set; }
        /// <summary>The table in which it happened, or null.</summary>
        public string Table { get; internal set; }
        /// <summary>The item, counter, input or drop, or null.</summary>
        public string Name { get; internal set; }
        /// <summary>How much of a count no longer counts in play.</summary>
        public long Lost { get; internal set; }
        public string Text { get; internal set; }

        public override string ToString() => Text;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeChange
    {
        public long Lost;
        public IntPtr Kind, Table, Name, Text;
    }

    /// <summary>Frees its native object when it is disposed or collected.</summary>
    internal sealed class Handle : SafeHandle
    {
        readonly Action<IntPtr> free;

        public Handle(IntPtr pointer, Action<IntPtr> free) : base(IntPtr.Zero, true)
        {
            this.free = free;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }

    /// <summary>The functions of fairdraw.h.</summary>
    internal static class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "fairdraw_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;
        static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        [DllImport(Library, CallingConvention = C)] static extern IntPtr fd_error();
        [DllImport(Library, CallingConvention = C)] static extern UIntPtr fd_error_line();
        [DllImport(Library, CallingConvention = C)] static extern UIntPtr fd_error_column();
        [DllImport(Library, CallingConvention = C)] static extern void fd_string_free(IntPtr text);
        [DllImport(Library, CallingConvention = C)] static extern UIntPtr fd_change_count();
        [DllImport(Library, CallingConvention = C)] static extern int fd_change(UIntPtr index, out NativeChange change);

        [DllImport(Library, CallingConvention = C)] public static extern int fd_spec_parse(byte[] source, out IntPtr spec);
        [DllImport(Library, CallingConvention = C)] public static extern void fd_spec_free(IntPtr spec);
        [DllImport(Library, CallingConvention = C)] public static extern UIntPtr fd_spec_item_count(Handle spec);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spec_item(Handle spec, int item, out IntPtr name);

        [DllImport(Library, CallingConvention = C)] public static extern int fd_randomizer_new(Handle spec, ulong seed, byte[] stream, out IntPtr randomizer);
        [DllImport(Library, CallingConvention = C)] public static extern void fd_randomizer_free(IntPtr randomizer);
#if NET5_0_OR_GREATER
        [SuppressGCTransition]
#endif
        [DllImport(Library, CallingConvention = C)] public static extern int fd_draw(IntPtr randomizer, out int item);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_fill(Handle randomizer, [Out] int[] items, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_peek(Handle randomizer, [Out] int[] items, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_odds(Handle randomizer, [Out] double[] odds, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_drop_size(Handle randomizer, byte[] drop, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_roll(Handle randomizer, byte[] drop, [Out] Roll[] rolls, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_reset(Handle randomizer);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_set_input(Handle randomizer, byte[] name, long value);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_set_excluded(Handle randomizer, byte[] name, [MarshalAs(UnmanagedType.U1)] bool excluded);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_counter(Handle randomizer, byte[] table, byte[] name, out long value);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_set_counter(Handle randomizer, byte[] table, byte[] name, long value);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_save(Handle randomizer, out IntPtr save);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_load(Handle randomizer, byte[] save, IntPtr lines);

        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_new(Handle spec, ulong seed, byte[] stream, out IntPtr spawner);
        [DllImport(Library, CallingConvention = C)] public static extern void fd_spawner_free(IntPtr spawner);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_start(Handle spawner);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_pause(Handle spawner);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_restart(Handle spawner);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_advance(Handle spawner, ulong nanoseconds);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_hit(Handle spawner, int slot);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_next_event(Handle spawner, out LevelEvent next);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_level(Handle spawner, out Level level);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_slots(Handle spawner, [Out] int[] items, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_save(Handle spawner, out IntPtr save);
        [DllImport(Library, CallingConvention = C)] public static extern int fd_spawner_load(Handle spawner, byte[] save, IntPtr lines);

        public static void Check(int status)
        {
            if (status != 0) Fail();
        }

        static void Fail() =>
            throw new FairdrawException(Read(fd_error()), (int)fd_error_line(), (int)fd_error_column());

        public static byte[] Utf8(string text)
        {
            if (text != null && text.IndexOf('\0') >= 0) throw new ArgumentException("the text holds a NUL");
            return text == null ? null : Strict.GetBytes(text + "\0");
        }

        public static UIntPtr Length(Array array) => (UIntPtr)array.Length;

        public static string Read(IntPtr text) => text == IntPtr.Zero ? null : Marshal.PtrToStringUTF8(text);

        /// <summary>Reads a string that is ours to free.</summary>
        public static string Take(IntPtr text)
        {
            try { return Read(text); }
            finally { fd_string_free(text); }
        }

        /// <summary>Those of this thread's latest load.</summary>
        public static Change[] LatestChanges()
        {
            var changes = new Change[(int)fd_change_count()];
            for (int index = 0; index < changes.Length; index++)
            {
                Check(fd_change((UIntPtr)index, out NativeChange change));
                changes[index] = new Change
                {
                    Kind = Read(change.Kind),
                    Table = Read(change.Table),
                    Name = Read(change.Name),
                    Lost = change.Lost,
                    Text = Read(change.Text),
                };
            }
            return changes;
        }
    }
}
