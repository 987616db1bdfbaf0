using System;
using System.Runtime.ExceptionServices;

namespace Demeanor
{
    /// <summary>
    /// The classic machine: a class for each state, for an owner of type T. An exception in a hook
    /// reaches the caller once the call has run to its end, and the machine can be used again.
    /// </summary>
    public sealed unsafe partial class StateMachine<T> : Machine, IHooked
    {
        private Wiring wiring;

        // Takes over in the middle of a reload.
        private Wiring nextWiring;
        private DmOutput hook;
        private int depth;
        private int previous = -1;
        private IHooked outer;
        private ExceptionDispatchInfo thrown;

        /// <summary>Raised after each transition that changed the active states.</summary>
        public event Action Changed;

        /// <summary>Raised with the name of each of the chart's actions that has no code of its own.</summary>
        public event Action<string> ActionRan;

        public T Owner { get; }

        /// <summary>In a hook, the seconds that this tick or fixed update covers.</summary>
        public float DeltaTime => hook.dt;

        /// <summary>In a hook, the seconds since its state was entered.</summary>
        public float TimeInState => hook.time_in_state;

        public override double Time => depth > 0 ? hook.time : base.Time;

        private protected override int CurrentIndex
        {
            get
            {
                _ = Number;
                int current = -1;
                for (int state = 1; state < wiring.IsActive.Length; state++)
                {
                    if (wiring.IsActive[state] && Chart.Parents[state] == Math.Max(current, 0)) current = state;
                }
                return current;
            }
        }

        /// <summary>With an enum for each region, this is that region's state.</summary>
        public override TState? Current<TState>()
        {
            _ = Number;
            int current = -1;
            for (int state = 1; state < wiring.IsActive.Length; state++)
            {
                bool isDeeper = current < 0 || Chart.Parents[state] >= current;
                if (wiring.IsActive[state] && isDeeper && Chart.EnumOf<TState>(DmKind.State, state) != null) current = state;
            }
            return Chart.EnumOf<TState>(DmKind.State, current);
        }

        public override TState? Previous<TState>() => depth > 0 ? Chart.EnumOf<TState>(DmKind.State, previous) : base.Previous<TState>();

        /// <summary>In a hook, the source of the transition under way.</summary>
        public TState? Source<TState>() where TState : struct, Enum => Chart.EnumOf<TState>(DmKind.State, hook.source);

        /// <summary>In a hook, the target of the transition under way.</summary>
        public TState? Target<TState>() where TState : struct, Enum => Chart.EnumOf<TState>(DmKind.State, hook.target);

        /// <summary>In a hook, the event that caused the transition under way.</summary>
        public TEvent? Event<TEvent>() where TEvent : struct, Enum => Chart.EnumOf<TEvent>(DmKind.Event, hook.@event);

        /// <summary>In a hook, a field of that event.</summary>
        public double Field(string field)
        {
            double value;
            fixed (byte* name = Chart.Utf8(DmKind.Param, field)) Native.dm_get_field(Number, name, &value).Check();
            return value;
        }

        public override string[] Load(string save)
        {
            try
            {
                return base.Load(save);
            }
            finally
            {
                if (depth == 0 && wiring != null) ReadActiveStates();
            }
        }

        internal override nuint Begin()
        {
            nuint number = Number;
            if (depth++ == 0) (outer, Hooks.Current) = (Hooks.Current, this);
            return number;
        }

        internal override void End(DmStatus status)
        {
            DemeanorException error = status == DmStatus.Ok ? null : status.ToException();
            if (--depth == 0)
            {
                (Hooks.Current, outer) = (outer, null);
                ExceptionDispatchInfo first = thrown;
                thrown = null;
                first?.Throw();
            }
            if (error != null) throw error;
            if (depth == 0) ApplyEdits();
        }

        int IHooked.Hear(in DmOutput output)
        {
            if (output.verb != DmVerb.Guard) hook = output;
            try
            {
                return Dispatch(output.verb, output.index);
            }
#pragma warning disable CA1031 // None may unwind through the library, so each waits until it has returned.
            catch (Exception exception)
#pragma warning restore CA1031
            {
                thrown ??= ExceptionDispatchInfo.Capture(exception);
                return 0;
            }
        }

        private int Dispatch(DmVerb verb, int index)
        {
            switch (verb)
            {
                case DmVerb.Guard:
                    return (wiring[DmKind.Guard, index] as Func<T, bool>)?.Invoke(Owner) == true ? 1 : 0;
                case DmVerb.TickTask:
                    return (int)((wiring[DmKind.Task, index] as TreeTask<T>)?.OnTick(Owner, DeltaTime) ?? TaskStatus.Running);
                case DmVerb.StartTask:
                    (wiring[DmKind.Task, index] as TreeTask<T>)?.OnStart(Owner);
                    break;
                case DmVerb.AbortTask:
                    (wiring[DmKind.Task, index] as TreeTask<T>)?.OnAbort(Owner);
                    break;
                case DmVerb.Action when wiring[DmKind.Action, index] is Action<T> action:
                    action(Owner);
                    break;
                case DmVerb.Action:
                    ActionRan?.Invoke(Chart.NameOf(DmKind.Action, index));
                    break;
                case DmVerb.Changed:
                    Changed?.Invoke();
                    break;
                case DmVerb.Reloaded:
                    (wiring, Chart, previous) = (nextWiring, nextWiring.Chart, -1);
                    break;
                default:
                    RunState(verb, index);
                    break;
            }
            return 0;
        }

        private void RunState(DmVerb verb, int index)
        {
            bool isLeaf = index + 1 == Chart.Parents.Length || Chart.Parents[index + 1] != index;
            if (verb == DmVerb.Exit && isLeaf) previous = index;
            wiring.IsActive[index] = verb != DmVerb.Exit;
            if (!(wiring[DmKind.State, index] is State<T> state)) return;
            state.Machine = this;
            if (verb == DmVerb.Enter) state.OnEnter();
            else if (verb == DmVerb.Exit) state.OnExit();
            else if (verb == DmVerb.FixedUpdate) state.OnFixedUpdate();
            else if (verb == DmVerb.Loaded) state.OnLoaded();
            else
            {
                state.OnUpdate();
                state.Machine = this;
                state.OnCheck();
            }
        }

        /// <summary>A load or a reload changes the active states without a hook for each.</summary>
        private void ReadActiveStates()
        {
            var active = new int[wiring.IsActive.Length];
            nuint count;
            fixed (int* first = active) Native.dm_active(Handle.Number, 0, first, (nuint)active.Length, &count).Check();
            Array.Clear(wiring.IsActive, 0, active.Length);
            for (int at = 0; at < (int)count; at++) wiring.IsActive[active[at]] = true;
        }
    }

    internal interface IHooked
    {
        int Hear(in DmOutput output);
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
        private static int Hear(void* user, DmOutput* output) => Current?.Hear(*output) ?? 0;
    }
}
