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

        /// <summary>What was refused: "spec", "save", or "input" for a name or a value.</summary>
        public readonly string Kind;

        internal FairdrawException(string message, string kind, int line, int column) : base(message)
        {
            Kind = kind;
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

    /// <summary>What the functions of fairdraw.h need around them.</summary>
    internal static partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "fairdraw_c";
#endif
        static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);
        [ThreadStatic] static byte[] brief;

        public static void Check(int status)
        {
            if (status != 0) Fail();
        }

        static void Fail() =>
            throw new FairdrawException(Read(fd_error()), Read(fd_error_kind()), (int)fd_error_line(), (int)fd_error_column());

        public static void CheckVersion()
        {
            if (fd_abi_version() != AbiVersion)
                throw new DllNotFoundException("the fairdraw_c library is of another release than these sources");
        }

        public static byte[] Utf8(string text) => text == null ? null : Strict.GetBytes(WithoutNul(text) + "\0");

        /// <summary>The same with no garbage, in a buffer that this thread's next call overwrites.</summary>
        public static byte[] Briefly(string text)
        {
            if (text == null) return null;
            int size = Strict.GetMaxByteCount(WithoutNul(text).Length) + 1;
            if (brief == null || brief.Length < size) brief = new byte[size];
            brief[Strict.GetBytes(text, 0, text.Length, brief, 0)] = 0;
            return brief;
        }

        static string WithoutNul(string text) =>
            text.IndexOf('\0') < 0 ? text : throw new ArgumentException("the text holds a NUL");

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
