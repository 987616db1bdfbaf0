using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Demeanor
{
    /// <summary>The broad cause of a <see cref="DemeanorException"/>.</summary>
    public enum ErrorKind
    {
        BadHandle = DmStatus.BadHandle,
        BadArgument = DmStatus.BadArgument,
        InvalidChart = DmStatus.InvalidChart,
        UnknownName = DmStatus.UnknownName,
        InvalidValue = DmStatus.InvalidValue,
        InvalidSave = DmStatus.InvalidSave,
        EndlessLoop = DmStatus.EndlessLoop,
        QueueFull = DmStatus.QueueFull,
        Busy = DmStatus.Busy,
        Unavailable = DmStatus.Unavailable,
        Internal = DmStatus.Internal,
    }

    /// <summary>What the engine refused, in its own words. The machine can be used again.</summary>
    public sealed class DemeanorException : Exception
    {
        public DemeanorException(ErrorKind kind, string message) : base(message) => Kind = kind;

        public ErrorKind Kind { get; }
    }

    /// <summary>The library checks its handles, so one that is freed during a call does no harm.</summary>
    internal sealed class Handle : SafeHandle
    {
        public Handle(nuint number) : base(IntPtr.Zero, true) => SetHandle((nint)number);

        public override bool IsInvalid => handle == IntPtr.Zero;

        public nuint Number => IsClosed ? throw new ObjectDisposedException("Demeanor") : (nuint)(nint)handle;

        protected override bool ReleaseHandle() => Native.dm_free((nuint)(nint)handle) == DmStatus.Ok;
    }

    internal static unsafe class Interop
    {
        public static void Check(this DmStatus status)
        {
            if (status != DmStatus.Ok) throw status.ToException();
        }

        public static DemeanorException ToException(this DmStatus status) =>
            new DemeanorException((ErrorKind)status, Read(Native.dm_error()));

        /// <summary>Text as the library takes it. Null stays null.</summary>
        public static byte[] Utf8(string text) =>
            text == null ? null
            : text.IndexOf('\0') < 0 ? Encoding.UTF8.GetBytes(text + "\0")
            : throw new DemeanorException(ErrorKind.BadArgument, "text cannot hold a zero character");

        public static string Read(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }

        public static string[] ReadLines(byte* text) => Read(text).Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);

        public static string Json(string text)
        {
            var json = new StringBuilder("\"");
            foreach (char letter in text)
            {
                if (letter == '"' || letter == '\\' || char.IsControl(letter)) json.Append("\\u").Append(((int)letter).ToString("x4", null));
                else json.Append(letter);
            }
            return json.Append('"').ToString();
        }
    }

    /// <summary>IL2CPP knows this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => DelegateType = type;

        public Type DelegateType { get; }
    }
}
