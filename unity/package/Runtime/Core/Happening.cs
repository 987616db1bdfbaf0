namespace Demeanor
{
    /// <summary>The kinds of <see cref="Happening"/>.</summary>
    public enum What
    {
        Entered = DmWhat.Entered,
        Exited = DmWhat.Exited,
        Action = DmWhat.Action,
        TaskStarted = DmWhat.TaskStarted,
        TaskAborted = DmWhat.TaskAborted,
        Loaded = DmWhat.Loaded,
        Unloaded = DmWhat.Unloaded,
        TaskLoaded = DmWhat.TaskLoaded,
        TaskUnloaded = DmWhat.TaskUnloaded,
    }

    /// <summary>Something that a machine or an agent did.</summary>
    public readonly struct Happening
    {
        internal Happening(AgentId agent, What what, string name, double time, TaskRun run) => (Agent, What, Name, Time, Run) = (agent, what, name, time, run);

        /// <summary>Who did it, in a crowd.</summary>
        public AgentId Agent { get; }

        public What What { get; }

        /// <summary>A state's path, or the name of an action or a task.</summary>
        public string Name { get; }

        public double Time { get; }

        /// <summary>If it is about a task, which run of it.</summary>
        public TaskRun Run { get; }
    }
}
