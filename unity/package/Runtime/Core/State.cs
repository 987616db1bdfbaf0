using System;

namespace Demeanor
{
    /// <summary>What a machine does in one state. Its properties are valid inside its hooks.</summary>
    public abstract class State<T>
    {
        protected internal StateMachine<T> Machine { get; internal set; }

        protected T Owner => Machine.Owner;

        /// <summary>The seconds that this tick or fixed update covers.</summary>
        protected float DeltaTime => Machine.DeltaTime;

        protected float TimeInState => Machine.TimeInState;

        public virtual void OnEnter()
        {
        }

        public virtual void OnUpdate()
        {
        }

        /// <summary>Runs after <see cref="OnUpdate"/>, for deciding apart from acting.</summary>
        public virtual void OnCheck()
        {
        }

        public virtual void OnFixedUpdate()
        {
        }

        public virtual void OnExit()
        {
        }

        /// <summary>Runs in place of <see cref="OnEnter"/> when a save in this state is loaded.</summary>
        public virtual void OnLoaded()
        {
        }

        /// <summary>Queues a change of state, which happens once the hook has returned.</summary>
        protected void ChangeState<TState>(TState state) where TState : struct, Enum => Machine.ChangeState(state);

        protected void ChangeState(string state) => Machine.ChangeState(state);
    }

    internal sealed class LambdaState<T> : State<T>
    {
        private readonly Action<T> enter, update, exit;

        public LambdaState(Action<T> enter, Action<T> update, Action<T> exit) => (this.enter, this.update, this.exit) = (enter, update, exit);

        public override void OnEnter() => enter?.Invoke(Owner);

        public override void OnUpdate() => update?.Invoke(Owner);

        public override void OnExit() => exit?.Invoke(Owner);
    }

    /// <summary>How a <see cref="TreeTask{T}"/> stands.</summary>
    public enum TreeTaskStatus
    {
        Running = DmTaskStatus.Running,
        Success = DmTaskStatus.Success,
        Failure = DmTaskStatus.Failure,
    }

    /// <summary>One of the game's tasks, for a behaviour tree.</summary>
    public abstract class TreeTask<T>
    {
        public virtual void OnStart(T owner)
        {
        }

        public abstract TreeTaskStatus OnTick(T owner, float deltaTime);

        public virtual void OnAbort(T owner)
        {
        }
    }
}
