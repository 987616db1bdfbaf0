using System;

namespace Demeanor
{
    /// <summary>
    /// A machine that is described once. The machines that it spawns share its chart and its lambdas, so a lambda
    /// should reach its enemy and its machine through the owner that it is given. It can also be a state of another machine.
    /// </summary>
    public sealed class StateMachineTemplate<T>
    {
        private readonly Action<StateMachine<T>> describe;
        private readonly Chart chart;
        private readonly Lazy<(StateMachine<T> Description, Code<T> Code, (CodeKind Kind, int Index, Func<object> Make)[] Factories)> prototype;

        /// <summary>The description gets a machine to add states to. It runs when the first machine is spawned.</summary>
        public StateMachineTemplate(Action<StateMachine<T>> describe) : this(null, describe)
        {
        }

        /// <summary>The same on a chart, to which the description binds code.</summary>
        public StateMachineTemplate(Chart chart, Action<StateMachine<T>> describe) =>
            (this.chart, this.describe, prototype) = (chart, describe, new Lazy<(StateMachine<T>, Code<T>, (CodeKind, int, Func<object>)[])>(() => StateMachine<T>.Prototype(chart, describe)));

        /// <summary>A machine that has not started. Edits to it change no other.</summary>
        public StateMachine<T> Spawn(T owner, ulong? seed = null)
        {
            var (description, code, factories) = prototype.Value;
            if (factories.Length > 0) code = code.Copy(onlyObjects: true);
            foreach (var (kind, index, make) in factories) code.Set(kind, index, make());
            return new StateMachine<T>(owner, description, code, seed);
        }

        internal void Describe(StateMachine<T> outer) =>
            describe(chart == null ? outer : throw new DemeanorException(ErrorKind.BadArgument, "a template on a chart cannot be a state; use `include` in the chart file"));
    }
}
