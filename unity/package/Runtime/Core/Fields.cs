namespace Demeanor
{
    /// <summary>Up to four fields of an event, as in <c>Fields.Of("damage", 20)</c>. A bool is 0 or 1.</summary>
    public struct Fields
    {
        internal (string, double) A, B, C, D;
        internal int Count;

        public static Fields Of(string name, double value) => default(Fields).And(name, value);

        public readonly Fields And(string name, double value) =>
            Count < 4
                ? new Fields { A = (name, value), B = A, C = B, D = C, Count = Count + 1 }
                : throw new DemeanorException(ErrorKind.BadArgument, "C# sends at most four fields; keep the rest in parameters");
    }
}
