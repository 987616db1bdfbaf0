using System;

namespace Demeanor
{
    internal interface IHooked
    {
        int Hear(in DmHappening happening);
    }

    /// <summary>IL2CPP can only call back into a static method of a class that is not generic.</summary>
    internal static unsafe class Hooks
    {
        /// <summary>The machine whose call is under way on this thread.</summary>
        [ThreadStatic]
        public static IHooked Current;

        // The field keeps the delegate alive for as long as the library may call it.
        public static readonly Native.dm_set_hook_hook_delegate Callback = Hear;

        [MonoPInvokeCallback(typeof(Native.dm_set_hook_hook_delegate))]
        private static int Hear(void* user, DmHappening* happening) => Current?.Hear(*happening) ?? 0;
    }
}
