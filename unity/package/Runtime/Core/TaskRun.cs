namespace Demeanor
{
    /// <summary>
    /// One run of a task, from its start until it ends or is aborted. Keep it with work that ends
    /// elsewhere and pass it to FinishTask, so that a late result never ends a later run.
    /// </summary>
    public readonly struct TaskRun : System.IEquatable<TaskRun>
    {
        public TaskRun(uint bits) => Bits = bits;

        /// <summary>A number to store it by. It is 0 for no run.</summary>
        public uint Bits { get; }

        public static bool operator ==(TaskRun a, TaskRun b) => a.Equals(b);

        public static bool operator !=(TaskRun a, TaskRun b) => !a.Equals(b);

        public bool Equals(TaskRun other) => Bits == other.Bits;

        public override bool Equals(object obj) => obj is TaskRun run && Equals(run);

        public override int GetHashCode() => Bits.GetHashCode();
    }
}
