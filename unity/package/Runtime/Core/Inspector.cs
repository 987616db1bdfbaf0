using System;

namespace Demeanor
{
    /// <summary>Shows machines live in a browser on this computer, until it is disposed of.</summary>
    public sealed unsafe class Inspector : IDisposable
    {
        private readonly Handle handle;

        /// <summary>Starts on this port, or with 0 on any that is free. By default it is 7414, or any if that is busy.</summary>
        public Inspector(ushort? port = null)
        {
            nuint number;
            byte* url;
            Native.dm_inspector_start(port ?? -1, &number, &url).Check();
            (handle, Url) = (new Handle(number), Interop.Read(url));
        }

        /// <summary>The address to open. It has a secret in it, which is new in each run.</summary>
public string Url { get; }

        /// <summary>What to multiply this frame's time by, so that the page can pause, step and slow the game.</summary>
        public float NextTimeScale()
        {
            float scale;
            Native.dm_inspector_next_time_scale(handle.Number, &scale).Check();
            return scale;
        }

        /// <summary>Shows a machine or a crowd, once in a frame.</summary>
        public void Watch(string name, Runner runner)
        {
            nuint inspector = handle.Number;
            fixed (byte* text = Interop.Utf8(name)) runner.End(Native.dm_inspector_watch(inspector, text, runner.Begin()));
        }

        public void Dispose() => handle.Dispose();
    }
}
