using System;
using System.Collections;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Demeanor.Engine;

namespace Demeanor
{
    // The parameters `words` and `line` are filled in by the compiler, so that Why can say which lambda it means.
    public sealed partial class StateMachine<T>
    {
        /// <summary>Adds a state, inside another if a parent is given. The first is the initial one. While `lockedWhile` is true, only a forced transition leaves it.</summary>
        public StateMachine<T> AddState(Name name, State<T> state, Name parent = default, StateOptions options = null, Func<T, bool> lockedWhile = null) =>
            NewState(name, Unshared(state), parent, options, lockedWhile, null);

        /// <summary>The same with a function that makes the object, as a template needs.</summary>
        public StateMachine<T> AddState(Name name, Func<State<T>> state, Name parent = default, StateOptions options = null, Func<T, bool> lockedWhile = null) =>
            NewState(name, Made(state), parent, options, lockedWhile, null);

        /// <summary>Adds a small state.</summary>
        public StateMachine<T> AddState(
            Name name, Action<T> onEnter = null, Action<T> onUpdate = null, Action<T> onExit = null, Name parent = default,
            Action<T> onLoaded = null, Action<T> onUnloaded = null, StateOptions options = null, Func<T, bool> lockedWhile = null) =>
            NewState(name, LambdaState<T>.Of(pending?.Expected, onEnter, onUpdate, onExit, onLoaded, onUnloaded), parent, options, lockedWhile, null);

        /// <summary>Adds a state that has a template's states inside it. The template's transitions from any state apply only in there.</summary>
        public StateMachine<T> AddState(Name name, StateMachineTemplate<T> inside, Name parent = default, StateOptions options = null)
        {
            Edit(_ =>
            {
                int outer = NewState(name, null, parent, options, null, null).pending.Scope;
                pending.Scope = pending.Edits.Count - 1;
                inside.Describe(this);
                pending.Scope = outer;
            });
            return this;
        }

        /// <summary>Adds a state that runs a task from its first update. The state raises `done` or `failed` when the task ends, and aborts it on exit.</summary>
        internal StateMachine<T> AddTaskState(Name name, Func<TreeTask<T>> task, Name parent = default, StateOptions options = null) => NewState(name, null, parent, options, null, Made(task));

        /// <summary>The same for a <see cref="CoroutineTask{T}"/>.</summary>
        public StateMachine<T> AddCoroutineState(Name name, Func<T, IEnumerator> coroutine, Name parent = default, StateOptions options = null) =>
            AddTaskState(name, () => new CoroutineTask<T>(coroutine), parent, options);

        /// <summary>The same for an <see cref="AsyncTask{T}"/>.</summary>
        public StateMachine<T> AddAsyncState(Name name, Func<T, CancellationToken, Task> method, Name parent = default, StateOptions options = null) =>
            AddTaskState(name, () => new AsyncTask<T>(method), parent, options);

        /// <summary>Adds a transition, last in priority. Without an event it is checked all the time. Its action runs between the exits and the entries.</summary>
        public StateMachine<T> AddTransition(
            Name from, Name to, Name on = default, Func<T, bool> when = null, float? after = null, TransitionOptions options = null, Action<T> action = null,
            [CallerArgumentExpression("when")] string words = null, [CallerLineNumber] int line = 0)
        {
            var edit = new AddTransition { State = from, To = to, On = on, After = after, HasAction = action != null, Options = options == null ? null : options with { } };
            int position = Add(edit);
            if (when != null) edit.When = words ?? $"the lambda in line {line}";
            Attach(CodeKind.Guard, position, when);
            Attach(CodeKind.Action, position, action);
            return Applied();
        }

        /// <summary>Adds a transition that has only a condition.</summary>
        public StateMachine<T> AddTransition(
            Name from, Name to, Func<T, bool> condition, TransitionOptions options = null,
            [CallerArgumentExpression("condition")] string words = null, [CallerLineNumber] int line = 0) =>
            AddTransition(from, to, default, condition ?? throw new ArgumentNullException(nameof(condition)), null, options, null, words, line);

        /// <summary>Adds a transition that applies in every state. A state's own transition comes first, unless this one is forced.</summary>
        public StateMachine<T> AddAnyTransition(
            Name to, Name on = default, Func<T, bool> when = null, TransitionOptions options = null, Action<T> action = null,
            [CallerArgumentExpression("when")] string words = null, [CallerLineNumber] int line = 0) =>
            AddTransition(default, to, on, when, null, options, action, words, line);

        public StateMachine<T> AddAnyTransition(
            Name to, Func<T, bool> condition, TransitionOptions options = null,
            [CallerArgumentExpression("condition")] string words = null, [CallerLineNumber] int line = 0) =>
            AddTransition(default, to, condition, options, words, line);

        /// <summary>Adds a parameter, which saves keep. Its default gives its type.</summary>
        public StateMachine<T> AddParam(Name param, float value) => Change(new AddParam { Name = param, Type = DataType.Float, Default = value.Bits() });

        public StateMachine<T> AddParam(Name param, int value) => Change(new AddParam { Name = param, Type = DataType.Int, Default = value });

        public StateMachine<T> AddParam(Name param, bool value) => Change(new AddParam { Name = param, Type = DataType.Bool, Default = value.Bits() });

        /// <summary>Declares an event. With a buffer, it waits for so many seconds until a transition takes it. Its fields are floats.</summary>
        public StateMachine<T> AddEvent(Name @event, float? buffer = null, params string[] fields) => Change(new AddEvent { Name = @event, Buffer = buffer, Fields = string.Join("\n", fields) });

        /// <summary>Gives a clip that states play its length in seconds.</summary>
        public StateMachine<T> AddClip(string clip, float length, bool loops = true) => Change(new AddClip { Name = clip, Length = length, Loops = loops });

        /// <summary>Removes a state with its children and its own transitions. One that still leads to it is an error.</summary>
        public StateMachine<T> RemoveState(Name state) => Change(new RemoveState { State = state });

        /// <summary>Removes each of a state's transitions that has this target and this event, where they are given. One that has other events too keeps those.</summary>
        public StateMachine<T> RemoveTransition(Name from, Name to = default, Name on = default) => Change(new RemoveTransition { State = from, To = to, On = on });

        /// <summary>Attaches code to a state that the chart already has. If the state is active, its old code exits and this enters.</summary>
        public StateMachine<T> Bind(Name state, State<T> code) => Bind(CodeKind.State, state, Unshared(code));

        public StateMachine<T> Bind(Name state, Func<State<T>> code) => Bind(CodeKind.State, state, Made(code));

        public StateMachine<T> Bind(Name state, Action<T> onEnter = null, Action<T> onUpdate = null, Action<T> onExit = null, Action<T> onLoaded = null, Action<T> onUnloaded = null) =>
            Bind(CodeKind.State, state, LambdaState<T>.Of(pending?.Expected, onEnter, onUpdate, onExit, onLoaded, onUnloaded));

        /// <summary>Answers <c>name()</c> in the chart. It must have no effects.</summary>
        public StateMachine<T> BindGuard(Name guard, Func<T, bool> answer) => Bind(CodeKind.Guard, guard, answer);

        /// <summary>Answers each call of a guard that has arguments, such as <c>has_item('key')</c>.</summary>
        public StateMachine<T> BindGuard(Name guard, Func<T, Args, bool> answer) => Bind(CodeKind.Guard, guard, answer);

        public StateMachine<T> BindAction(Name action, Action<T> code) => Bind(CodeKind.Action, action, code);

        public StateMachine<T> BindAction(Name action, Action<T, Args> code) => Bind(CodeKind.Action, action, code);

        public StateMachine<T> BindTask(Name task, TreeTask<T> code) => Bind(CodeKind.Task, task, Unshared(code));

        public StateMachine<T> BindTask(Name task, Func<TreeTask<T>> code) => Bind(CodeKind.Task, task, Made(code));

        private StateMachine<T> NewState(Name name, object code, Name parent, StateOptions options, Func<T, bool> lockedWhile, object task)
        {
            var edit = new AddState { Name = name, State = parent, Options = options == null ? null : options with { }, HasTask = task != null };
            int position = Add(edit);
            Attach(CodeKind.State, position, code);
            Attach(CodeKind.Task, position, task);
            Attach(CodeKind.Guard, position, lockedWhile);
            if (lockedWhile != null) edit.Lock = $"the lock of {name}";
            return Applied();
        }

        /// <summary>An object has fields, which the machines of a template must not share.</summary>
        private object Unshared(object code) => code == null || pending?.IsTemplate != true ? code
            : throw ErrorKind.BadArgument.With($"every machine of this template would share one {code.GetType().Name}", $"give a function that makes it, as in `() => new {code.GetType().Name}()`");

        /// <summary>A template keeps the function, to call it for each machine.</summary>
        private object Made(Func<object> make) => pending?.IsTemplate == true ? make : make();
    }
}
