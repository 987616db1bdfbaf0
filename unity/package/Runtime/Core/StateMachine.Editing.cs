using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Demeanor
{
    // Edits before the first use are checked together at that use. Later ones apply at once, or when
    // the `Edit` or the call that they are made in ends. A mistake undoes all that applied together.
    public sealed unsafe partial class StateMachine<T>
    {
        private readonly List<Func<nuint, DmStatus>> edits = new List<Func<nuint, DmStatus>>();
        private readonly List<Binding> newBindings = new List<Binding>();
        private readonly ulong? seed;

        // The chart that came from elsewhere, before code changed it.
        private Handle baseHandle;
        private Handle chartHandle;
        private int closures;
        private int batches;

        /// <summary>A machine whose states are added in code, or one on a chart, to which code is attached. Without a seed it has one of its own.</summary>
        public StateMachine(T owner, Chart chart = null, ulong? seed = null)
        {
            (Owner, LatestChart, chartHandle, this.seed) = (owner, chart, chart?.Share(), seed);
            baseHandle = chartHandle;
        }

        /// <summary>
        /// Adds a state, inside another if a parent is given. The first is the initial one. Keys are
        /// those of a chart file, as in <c>"lock: 0.6s, clip: Attack"</c>.
        /// </summary>
        public StateMachine<T> AddState(Name name, State<T> state = null, Name parent = default, string keys = "")
        {
            newBindings.Add(new Binding(DmKind.State, parent.Text == null ? name : $"{Spell(DmKind.State, parent)}/{name}", state));
            return Add(parent, $"states: {{ {Interop.Json(name.Text)}: {{ {keys} }} }}");
        }

        /// <summary>Adds a small state.</summary>
        public StateMachine<T> AddState(Name name, Action<T> onEnter, Action<T> onUpdate = null, Action<T> onExit = null, Name parent = default, Action<T> onLoaded = null, Action<T> onUnloaded = null) =>
            AddState(name, new LambdaState<T>(onEnter, onUpdate, onExit, onLoaded, onUnloaded), parent);

        /// <summary>
        /// Adds a transition, last in priority. Without an event it is checked all the time. Keys are
        /// those of a chart file, as in <c>"force: true, cooldown: 1s"</c>.
        /// </summary>
        public StateMachine<T> AddTransition(Name from, Name to, Name on = default, Func<T, bool> when = null, float? after = null, string keys = null)
        {
            string guard = when == null ? null : Binding.Closure + ++closures;
            if (when != null) newBindings.Add(new Binding(DmKind.Guard, guard, when));
            string[] more = { Pair("if", guard?.Insert(guard.Length, "()")), Pair("after", after?.ToString("R", CultureInfo.InvariantCulture)), keys };
            return Add(from, $"transitions: [{Transition(to, on, more)}]");
        }

        /// <summary>Adds a transition that applies in every state.</summary>
        public StateMachine<T> AddAnyTransition(Name to, Name on = default, Func<T, bool> when = null, string keys = null) =>
            AddTransition(default, to, on, when, null, keys);

        /// <summary>Adds a piece of a chart file to a state or to the top level, as in <c>"params: { hp: 100 }"</c>.</summary>
        public StateMachine<T> Add(Name state, string yaml)
        {
            byte[] name = Interop.Utf8(Spell(DmKind.State, state)), piece = Interop.Utf8(yaml);
            return Change(builder =>
            {
                fixed (byte* to = name, text = piece) return Native.dm_builder_add(builder, to, text);
            });
        }

        /// <summary>Removes a state with its children and its own transitions. One that still leads to it is an error.</summary>
        public StateMachine<T> RemoveState(Name state)
        {
            byte[] name = Interop.Utf8(Spell(DmKind.State, state));
            return Change(builder =>
            {
                fixed (byte* text = name) return Native.dm_builder_remove_state(builder, text);
            });
        }

        /// <summary>Removes each of a state's transitions that has this target and this event, where they are given. One that has other events too keeps those.</summary>
        public StateMachine<T> RemoveTransition(Name from, Name to = default, Name on = default)
        {
            byte[] name = Interop.Utf8(Spell(DmKind.State, from)), pattern = Interop.Utf8(Transition(to, on));
            return Change(builder =>
            {
                fixed (byte* source = name, keys = pattern) return Native.dm_builder_remove_transition(builder, source, keys);
            });
        }

        /// <summary>Attaches code to a state that the chart already has. If the state is active, its old code exits and this enters.</summary>
        public StateMachine<T> Bind(Name state, State<T> code) => Attach(DmKind.State, state, code);

        /// <summary>Answers <c>name()</c> in the chart. It must have no effects.</summary>
        public StateMachine<T> BindGuard(Name guard, Func<T, bool> answer) => Attach(DmKind.Guard, guard, answer);

        public StateMachine<T> BindAction(Name action, Action<T> code) => Attach(DmKind.Action, action, code);

        public StateMachine<T> BindTask(Name task, TreeTask<T> code) => Attach(DmKind.Task, task, code);

        /// <summary>Makes several edits as one, such as removing a state with the transitions into it.</summary>
        public void Edit(Action<StateMachine<T>> changes)
        {
            var (oldEdits, oldBindings) = (edits.Count, newBindings.Count);
            batches++;
            try
            {
                changes(this);
            }
            catch
            {
                edits.RemoveRange(oldEdits, edits.Count - oldEdits);
                newBindings.RemoveRange(oldBindings, newBindings.Count - oldBindings);
                throw;
            }
            finally
            {
                batches--;
            }
            ApplyEdits();
        }

        /// <summary>It stops first. From a hook, that waits until the call ends.</summary>
        protected override void Dispose(bool disposing)
        {
            isDisposalDue = depth > 0;
            if (isDisposalDue) return;
            try
            {
                batches++;
                if (Handle?.IsClosed == false) Stop();
            }
            finally
            {
                Handle ??= new Handle(0);
                chartHandle?.Dispose();
                baseHandle?.Dispose();
                base.Dispose(disposing);
            }
        }

        private protected override void Prepare()
        {
            if (Handle != null) return;
            // Before the first use there is nothing to go back to, so each use fails until it is mended.
            Wire(LatestChart, chartHandle, edits, isReload: false);
            ForgetEdits();
            Create(nextWiring.Chart, nextWiring.Handle, seed);
            Native.dm_set_hook(Handle.Number, Hooks.Callback, null).Check();
            (wiring, chartHandle) = (nextWiring, nextWiring.Handle);
        }

        private protected override string[] Swap(Chart chart)
        {
            if (depth + batches > 0) throw new DemeanorException(ErrorKind.Busy, "a hook or an edit cannot reload its machine");
            Prepare();
            Handle next = chart.Share();
            if (baseHandle == null || baseHandle == chartHandle) Wire(chart, next, Array.Empty<Func<nuint, DmStatus>>(), isReload: true);
            else Wire(chart, chartHandle, new Func<nuint, DmStatus>[] { builder => Native.dm_builder_rebase(builder, next.Number) }, isReload: true);
            string[] unused = nextWiring.NewlyUnused.Select(name => $"dropped the code for `{name}`, which the chart has no place for").ToArray();
            return TakeOnWiring(next).Concat(unused).ToArray();
        }

        private static string Pair(string key, string value) => value == null ? null : $"{key}: {Interop.Json(value)}";

        private string Spell(DmKind kind, Name name) => name.Text == null ? null : LatestChart?.Spell(kind, name) ?? name.Text;

        private string Transition(Name to, Name on, params string[] more)
        {
            var pairs = new[] { Pair("to", Spell(DmKind.State, to)), Pair("on", Spell(DmKind.Event, on)) }.Concat(more);
            return $"{{ {string.Join(", ", pairs.Where(pair => !string.IsNullOrEmpty(pair)))} }}";
        }

        private StateMachine<T> Attach(DmKind kind, Name name, object code)
        {
            newBindings.Add(new Binding(kind, name, code));
            ApplyEdits();
            return this;
        }

        private StateMachine<T> Change(Func<nuint, DmStatus> edit)
        {
            edits.Add(edit);
            ApplyEdits();
            return this;
        }

        private void ApplyEdits()
        {
            if (Handle == null || depth + batches > 0 || edits.Count + newBindings.Count == 0) return;
            try
            {
                Wire(LatestChart, chartHandle, edits, isReload: false);
            }
            finally
            {
                ForgetEdits();
            }
            TakeOnWiring(baseHandle);
        }

        private void ForgetEdits()
        {
            edits.Clear();
            newBindings.Clear();
        }

        /// <summary>Makes the next wiring, for a chart with some edits.</summary>
        private void Wire(Chart chart, Handle handle, IReadOnlyList<Func<nuint, DmStatus>> changes, bool isReload)
        {
            if (changes.Count > 0 || chart == null)
            {
                nuint number;
                Native.dm_builder_new(handle?.Number ?? 0, &number).Check();
                using var builder = new Handle(number);
                foreach (Func<nuint, DmStatus> change in changes) change(builder.Number).Check();
                Native.dm_builder_build(builder.Number, &number).Check();
                chart = new Chart(number);
                handle = chart.Share();
            }
            nextWiring = new Wiring(chart, handle, wiring, newBindings, isReload);
        }

        private string[] TakeOnWiring(Handle nextBase)
        {
            if (nextWiring.Handle == chartHandle && !nextWiring.ReplacesCodeOf(wiring.IsActive))
            {
                wiring.IsActive.CopyTo(nextWiring.IsActive, 0);
                wiring = nextWiring;
                return Array.Empty<string>();
            }
            byte* report = null;
            DmStatus status = Native.dm_reload(Begin(), nextWiring.Handle.Number, &report);
            if (wiring == nextWiring) (chartHandle, baseHandle) = (wiring.Handle, nextBase);
            return EndWithReport(status, report);
        }
    }
}
