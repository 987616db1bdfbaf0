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
        private readonly ulong seed;
        private Handle chartHandle;
        private int closures;
        private int batches;

        /// <summary>A machine whose states are added in code, or one on a chart, to which code is attached.</summary>
        public StateMachine(T owner, Chart chart = null, ulong seed = 0) => (Owner, Chart, chartHandle, this.seed) = (owner, chart, chart?.Share(), seed);

        internal override nuint Number
        {
            get
            {
                if (Handle == null) Commit(Chart, chartHandle);
                return base.Number;
            }
        }

        /// <summary>
        /// Adds a state, inside another if a parent is given. The first is the initial one. Keys are
        /// those of a chart file, as in <c>"lock: 0.6s, clip: Attack"</c>.
        /// </summary>
        public StateMachine<T> AddState(Name name, State<T> state = null, Name parent = default, string keys = "")
        {
            if (state != null) newBindings.Add(new Binding(DmKind.State, parent.Text == null ? name : $"{Spell(DmKind.State, parent)}/{name}", state));
            return Add(parent, $"states: {{ {Interop.Json(name.Text)}: {{ {keys} }} }}");
        }

        /// <summary>Adds a small state.</summary>
        public StateMachine<T> AddState(Name name, Action<T> onEnter, Action<T> onUpdate = null, Action<T> onExit = null, Name parent = default) =>
            AddState(name, new LambdaState<T>(onEnter, onUpdate, onExit), parent);

        /// <summary>
        /// Adds a transition, last in priority. Without an event it is checked all the time. Keys are
        /// those of a chart file, as in <c>"force: true, cooldown: 1s"</c>.
        /// </summary>
        public StateMachine<T> AddTransition(Name from, Name to, Name on = default, Func<T, bool> when = null, float? after = null, string keys = null)
        {
            string guard = when == null ? null : $"when_{++closures}";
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
            return Change(draft =>
            {
                fixed (byte* to = name, text = piece) return Native.dm_draft_add(draft, to, text);
            });
        }

        /// <summary>Removes a state with its children and its own transitions. One that still leads to it is an error.</summary>
        public StateMachine<T> RemoveState(Name state)
        {
            byte[] name = Interop.Utf8(Spell(DmKind.State, state));
            return Change(draft =>
            {
                fixed (byte* text = name) return Native.dm_draft_remove_state(draft, text);
            });
        }

        /// <summary>Removes each of a state's transitions that has this target and this event, where they are given.</summary>
        public StateMachine<T> RemoveTransition(Name from, Name to = default, Name on = default)
        {
            byte[] name = Interop.Utf8(Spell(DmKind.State, from)), pattern = Interop.Utf8(Transition(to, on));
            return Change(draft =>
            {
                fixed (byte* source = name, keys = pattern) return Native.dm_draft_remove_transition(draft, source, keys);
            });
        }

        /// <summary>Attaches code to a state that the chart already has.</summary>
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

        /// <summary>Code stays attached to all that the new chart still has. What was added in code is gone.</summary>
        public override void Reload(Chart chart)
        {
            if (depth > 0) throw new DemeanorException(ErrorKind.Busy, "a hook cannot reload its machine");
            _ = Number;
            Commit(chart, chart.Share());
        }

        protected override void Dispose(bool disposing)
        {
            Handle ??= new Handle(0);
            chartHandle?.Dispose();
            base.Dispose(disposing);
        }

        private static string Pair(string key, string value) => value == null ? null : $"{key}: {Interop.Json(value)}";

        private string Spell(DmKind kind, Name name) => name.Text == null ? null : Chart?.Spell(kind, name) ?? name.Text;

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
            if (Handle != null && depth + batches == 0 && edits.Count + newBindings.Count > 0) Commit(Chart, chartHandle);
        }

        private void Commit(Chart chart, Handle handle)
        {
            try
            {
                if (edits.Count > 0 || chart == null)
                {
                    chart = Build(handle);
                    handle = chart.Handle;
                }
                nextWiring = new Wiring(chart, handle, (wiring?.Bindings ?? Enumerable.Empty<Binding>()).Concat(newBindings));
            }
            finally
            {
                // Before the first use there is nothing to go back to, so each use fails until it is mended.
                if (Handle != null || nextWiring != null) edits.Clear();
                if (Handle != null || nextWiring != null) newBindings.Clear();
            }
            if (Handle == null)
            {
                Create(chart, handle, seed);
                Native.dm_set_hook(Handle.Number, Hooks.Callback, null).Check();
                (wiring, chartHandle) = (nextWiring, handle);
                return;
            }
            Swap(handle);
        }

        private void Swap(Handle handle)
        {
            DmStatus status = DmStatus.Ok;
            nuint number = Begin();
            if (handle == chartHandle) wiring = nextWiring;
            else status = Native.dm_reload(number, handle.Number);
            if (wiring == nextWiring) chartHandle = handle;
            ReadActiveStates();
            End(status);
        }

        private Chart Build(Handle original)
        {
            nuint number;
            Native.dm_draft_new(original?.Number ?? 0, &number).Check();
            using var draft = new Handle(number);
            edits.ForEach(edit => edit(draft.Number).Check());
            Native.dm_draft_build(draft.Number, &number).Check();
            return new Chart(number);
        }
    }
}
