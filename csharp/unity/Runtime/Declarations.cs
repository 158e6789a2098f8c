// Generated from fairdraw.h by scripts/generate; do not edit.

using System;
using System.Runtime.InteropServices;

namespace Fairdraw
{
    public enum EventKind { None, Spawn, Expire, Hit, Over }

    public enum LevelStatus { Ready, Playing, Paused, Over }

    /// <summary>One change. Its strings are valid until this thread's next load.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeChange
    {
        /// <summary>How much of a count no longer counts in play.</summary>
        public long Lost;
        /// <summary>"edited", "added", "removed", "retired", "renamed", "restored", "moved" or "due".</summary>
        public IntPtr Kind;
        /// <summary>The table in which it happened, or NULL.</summary>
        public IntPtr Table;
        /// <summary>The item, counter, input or drop, or NULL.</summary>
        public IntPtr Name;
        /// <summary>The same in words.</summary>
        public IntPtr Text;
    }

    /// <summary>One counter of one table.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeCounter
    {
        public long Value;
        /// <summary>The top one is "main".</summary>
        public IntPtr Table;
        public IntPtr Name;
    }

    /// <summary>One roll of a drop.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Roll
    {
        public long Quantity;
        public int Item;
    }

    /// <summary>Something that the game should show.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct LevelEvent
    {
        public long Tick;
        /// <summary>What the object is worth.</summary>
        public long Score;
        public EventKind Kind;
        public int Slot;
        public int Item;
    }

    /// <summary>Where a level stands.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Level
    {
        public long Score;
        public long Tick;
        /// <summary>The entries still to come.</summary>
        public long Remaining;
        public LevelStatus Status;
        public int Rows;
        public int Columns;
    }

    internal static partial class Native
    {
        const int AbiVersion = 1;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_abi_version();
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr fd_error();
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr fd_error_kind();
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr fd_error_line();
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr fd_error_column();
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void fd_string_free(IntPtr @string);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr fd_change_count();
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_change(UIntPtr @index, out NativeChange @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_counters(Handle @randomizer, out IntPtr @out, out UIntPtr @count);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_counter(Handle @randomizer, byte[] @table, byte[] @name, out long @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_set_counter(Handle @randomizer, byte[] @table, byte[] @name, long @value);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_randomizer_new(Handle @spec, ulong @seed, byte[] @stream, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_randomizer_from(Handle @spec, Handle @setup, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void fd_randomizer_free(IntPtr @randomizer);
#if NET5_0_OR_GREATER
        [SuppressGCTransition]
#endif
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_draw(IntPtr @randomizer, out int @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_fill(Handle @randomizer, [Out] int[] @out, UIntPtr @count);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_peek(Handle @randomizer, [Out] int[] @out, UIntPtr @count);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_odds(Handle @randomizer, [Out] double[] @out, UIntPtr @capacity);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_drop_size(Handle @randomizer, byte[] @drop, out UIntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_roll(Handle @randomizer, byte[] @drop, [Out] Roll[] @out, UIntPtr @capacity, out UIntPtr @count);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_reset(Handle @randomizer);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_set_input(Handle @randomizer, byte[] @name, long @value);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_set_excluded(Handle @randomizer, byte[] @name, [MarshalAs(UnmanagedType.U1)] bool @excluded);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_save(Handle @randomizer, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_load(Handle @randomizer, byte[] @save, out IntPtr @changes);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_setup_new(ulong @seed, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void fd_setup_free(IntPtr @setup);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_setup_stream(Handle @setup, byte[] @name);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_setup_numbered(Handle @setup, ulong @number);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_setup_input(Handle @setup, byte[] @name, long @value);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_setup_exclude(Handle @setup, byte[] @name);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_new(Handle @spec, ulong @seed, byte[] @stream, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_from(Handle @spec, Handle @setup, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void fd_spawner_free(IntPtr @spawner);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_start(Handle @spawner);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_pause(Handle @spawner);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_restart(Handle @spawner);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_advance(Handle @spawner, ulong @nanoseconds);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_hit(Handle @spawner, int @slot);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_next_event(Handle @spawner, out LevelEvent @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_level(Handle @spawner, out Level @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_slots(Handle @spawner, [Out] int[] @out, UIntPtr @capacity);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_save(Handle @spawner, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spawner_load(Handle @spawner, byte[] @save, out IntPtr @changes);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spec_parse(byte[] @source, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spec_load(byte[] @path, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spec_included(Handle @spec, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spec_text(Handle @spec, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spec_label(Handle @spec, byte[] @name, out IntPtr @out);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void fd_spec_free(IntPtr @spec);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr fd_spec_item_count(Handle @spec);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int fd_spec_item(Handle @spec, int @item, out IntPtr @out);
    }
}
