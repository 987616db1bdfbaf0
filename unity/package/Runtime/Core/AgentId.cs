namespace Demeanor
{
    /// <summary>One of a crowd's agents. Once that has been despawned, using it is an error.</summary>
    public readonly struct AgentId : System.IEquatable<AgentId>
    {
        public AgentId(ulong bits) => Bits = bits;

        /// <summary>A number to store it by.</summary>
        public ulong Bits { get; }

        /// <summary>Its position in the crowd's columns.</summary>
        public int Index => (int)(uint)Bits;

        public static bool operator ==(AgentId a, AgentId b) => a.Equals(b);

        public static bool operator !=(AgentId a, AgentId b) => !a.Equals(b);

        public bool Equals(AgentId other) => Bits == other.Bits;

        public override bool Equals(object obj) => obj is AgentId agent && Equals(agent);

        public override int GetHashCode() => Bits.GetHashCode();
    }
}
