using System.Collections.Generic;
using System.Linq;

namespace Demeanor
{
    /// <summary>Some of the game's code, and the name in the chart that it is for.</summary>
    internal sealed class Binding
    {
        public Binding(DmKind kind, Name name, object code) => (Kind, Name, Code) = (kind, name, code);

        public DmKind Kind { get; }

        public Name Name { get; }

        public object Code { get; }

        /// <summary>The path or name that it has been found under, once it has.</summary>
        public string Found { get; set; }
    }

    /// <summary>The game's code by the numbers of one chart.</summary>
    internal sealed unsafe class Wiring
    {
        private readonly object[][] code = new object[(int)DmKind.Task + 1][];

        /// <summary>Code for what the chart no longer has is dropped, unless it is kept for a later reload. A new name that it lacks is an error.</summary>
        public Wiring(Chart chart, Handle handle, IEnumerable<Binding> bindings, bool keepsUnused)
        {
            (Chart, Handle) = (chart, handle);
            IsActive = new bool[chart.States.Count];
            for (int kind = 0; kind < code.Length; kind++) code[kind] = new object[chart.Count((DmKind)kind)];
            var problems = new List<string>();
            foreach (Binding binding in bindings)
            {
                int index = Find(binding, out string problem);
                if (index < 0 && binding.Found == null) problems.Add(problem);
                if (index < 0 && keepsUnused) Bindings.Add(binding);
                if (index < 0) continue;
                code[(int)binding.Kind][index] = binding.Code;
                Bindings.Add(new Binding(binding.Kind, binding.Name, binding.Code) { Found = chart.NameOf(binding.Kind, index) });
            }
            if (problems.Count > 0) throw new DemeanorException(ErrorKind.UnknownName, string.Join("\n", problems));
        }

        public Chart Chart { get; }

        /// <summary>A handle to the chart that the game cannot dispose of.</summary>
        public Handle Handle { get; }

        public List<Binding> Bindings { get; } = new List<Binding>();

        /// <summary>Kept here so that conditions can ask, while the library cannot answer.</summary>
        public bool[] IsActive { get; }

        public object this[DmKind kind, int index] => code[(int)kind][index];

        private int Find(Binding binding, out string problem)
        {
            string name = binding.Found ?? Chart.Spell(binding.Kind, binding.Name);
            if (binding.Kind != DmKind.State)
            {
                problem = $"the chart has no {binding.Kind.ToString().ToLowerInvariant()} `{name}`";
                return Enumerable.Range(0, Chart.Count(binding.Kind)).Where(at => Chart.NameOf(binding.Kind, at) == name).DefaultIfEmpty(-1).First();
            }
            int index = -1;
            fixed (byte* path = Interop.Utf8(name))
            {
                DmStatus status = binding.Found == null ? Native.dm_chart_find_state(Handle.Number, path, &index) : Native.dm_chart_find_path(Handle.Number, path, &index);
                problem = status == DmStatus.Ok ? null : status.ToException().Message;
            }
            return index;
        }
    }
}
