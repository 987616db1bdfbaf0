namespace Demeanor
{
    public enum Verb
    {
        Enter,
        Exit,
        Action,
        StartTask,
        AbortTask,
    }

    public enum TaskStatus
    {
        Running,
        Success,
        Failure,
    }

    /// <summary>Something that a machine or an agent did.</summary>
    public readonly struct Happening
    {
        internal Happening(Agent agent, Verb verb, string name, double time) => (Agent, Verb, Name, Time) = (agent, verb, name, time);

        /// <summary>Who did it, in a crowd.</summary>
        public Agent Agent { get; }

        public Verb Verb { get; }

        /// <summary>A state's path, or the name of an action or a task.</summary>
        public string Name { get; }

        public double Time { get; }
    }

    /// <summary>A clip to show.</summary>
    public readonly struct Playing
    {
        private readonly DmClip clip;

        internal Playing(DmClip clip, Chart chart) => (this.clip, Clip, Layer) = (clip, chart.Clips[clip.clip], chart.Layers[clip.layer]);

        public string Clip { get; }

        public string Layer { get; }

        /// <summary>The layer's position from the bottom.</summary>
        public int LayerIndex => clip.layer;

        /// <summary>Its share of the layer. A layer's weights add up to 1.</summary>
        public float Weight => clip.weight;

        /// <summary>The seconds into the clip.</summary>
        public float Time => clip.time;

        /// <summary>How much the layer counts as a whole.</summary>
        public float LayerWeight => clip.layer_weight;

        /// <summary>The weight that it is fading to.</summary>
        public float TargetWeight => clip.target_weight;

        /// <summary>The seconds until it is there.</summary>
        public float FadeLeft => clip.fade_left;
    }

    /// <summary>A value that states set for an animator.</summary>
    public readonly struct AnimatorValue
    {
        private readonly DmAnimatorValue value;

        internal AnimatorValue(string name, DmAnimatorValue value) => (Name, this.value) = (name, value);

        public string Name { get; }

        /// <summary>A bool is 0 or 1.</summary>
        public double Value => value.value;

        public bool IsBool => value.kind == 0;

        public bool IsInt => value.kind == 1;
    }

    /// <summary>One of a crowd's agents. Once that has been despawned, using it is an error.</summary>
    public readonly struct Agent : System.IEquatable<Agent>
    {
        public Agent(ulong bits) => Bits = bits;

        /// <summary>A number to store it by.</summary>
        public ulong Bits { get; }

        /// <summary>Its position in the crowd's columns.</summary>
        public int Index => (int)(uint)Bits;

        public static bool operator ==(Agent a, Agent b) => a.Equals(b);

        public static bool operator !=(Agent a, Agent b) => !a.Equals(b);

        public bool Equals(Agent other) => Bits == other.Bits;

        public override bool Equals(object obj) => obj is Agent agent && Equals(agent);

        public override int GetHashCode() => Bits.GetHashCode();
    }
}
