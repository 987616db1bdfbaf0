using System;
using System.Collections.Generic;
using System.Linq;

namespace Demeanor
{
    /// <summary>Some of the game's code, and the name in the chart that it is for.</summary>
    internal sealed class Binding
    {
        /// <summary>How the name that is made up for a transition's condition starts.</summary>
        public const string Closure = "closure_";

        public Binding(DmKind kind, Name name, object code) => (Kind, Name, Code) = (kind, name, code);

        public DmKind Kind { get; }

        public Name Name { get; }

        public object Code { get; }

        /// <summary>The path or name that it has been found under, once it has.</summary>
        public string Found { get; set; }

        /// <summary>Whether it waits for a later chart to have its name again.</summary>
        public bool IsUnused { get; set; }

        /// <summary>Whether it belongs to one state or transition, and so goes when an edit removes that.</summary>
        public bool IsOwned => Kind == DmKind.State || Found.StartsWith(Closure, StringComparison.Ordinal);

        public Binding At(string found, bool isUnused = false) => new Binding(Kind, Name, Code) { Found = found, IsUnused = isUnused };
    }

    /// <summary>The game's code by the numbers of one chart.</summary>
    internal sealed unsafe class Wiring
    {
        private readonly Binding[][] slots = new Binding[(int)DmKind.Task + 1][];
        private readonly Dictionary<(DmKind, int), object> earlierCode = new Dictionary<(DmKind, int), object>();
        private readonly Handle earlierHandle;
private readonly List<Binding> unused = new List<Binding>();

        /// <summary>Of two bindings for one name the later wins. A new one that fits nothing is an error.</summary>
        public Wiring(Chart chart, Handle handle, Wiring earlier, IEnumerable<Binding> added, bool isReload)
        {
            (Chart, Handle, earlierHandle) = (chart, handle, earlier?.Handle);
            IsActive = new bool[chart.States.Count];
            for (int kind = 0; kind < slots.Length; kind++) slots[kind] = new Binding[chart.Count((DmKind)kind)];
            var (problems, homeless) = (new List<string>(), new List<Binding>());
            foreach (Binding binding in earlier?.Bindings.Concat(added) ?? added)
            {
                int index = Find(binding, binding.Found, out string problem);
                if (index >= 0 && binding.Found != null && !binding.IsUnused) earlierCode[(binding.Kind, index)] = binding.Code;
                if (index >= 0) Place(binding, index);
                else if (binding.Found == null) problems.Add(problem);
                else if (isReload || binding.IsUnused || !binding.IsOwned) homeless.Add(binding);
            }
            if (problems.Count > 0) throw new DemeanorException(ErrorKind.UnknownName, string.Join("\n", problems));
            foreach (Binding binding in homeless)
            {
                int moved = isReload ? Find(binding, null, out _) : -1;
                if (moved >= 0 && slots[(int)binding.Kind][moved] == null) Place(binding, moved);
                else SetAside(binding);
            }
        }

        public Chart Chart { get; }

        /// <summary>A handle to the chart that the game cannot dispose of.</summary>
        public Handle Handle { get; }

        public IEnumerable<Binding> Bindings => unused.Concat(slots.SelectMany(kind => kind).Where(binding => binding != null));

        /// <summary>The names whose code the chart before this one still had a place for.</summary>
        public List<string> NewlyUnused { get; } = new List<string>();

        /// <summary>Kept here so that conditions can ask, while the library cannot answer.</summary>
        public bool[] IsActive { get; }

        public object this[DmKind kind, int index] => slots[(int)kind][index]?.Code;

        /// <summary>The code that a state or a task had in the wiring before this one.</summary>
        public object Earlier(DmKind kind, int index) => earlierCode.TryGetValue((kind, index), out object code) ? code : null;

        /// <summary>Whether any of these active states has other code now, or a task that they may be running.</summary>
        public bool ReplacesCodeOf(bool[] isActive)
        {
            IEnumerable<int> Changed(DmKind kind) => Enumerable.Range(0, Chart.Count(kind)).Where(at => Earlier(kind, at) != this[kind, at]);
            return Changed(DmKind.State).Any(state => isActive[state]) || (isActive.Contains(true) && Changed(DmKind.Task).Any());
        }

private void Place(Binding binding, int index) => slots[(int)binding.Kind][index] = binding.At(Chart.NameOf(binding.Kind, index));

        private void SetAside(Binding binding)
        {
            unused.Add(binding.At(binding.Found, isUnused: true));
            if (!binding.IsUnused && binding.Code != null) NewlyUnused.Add(binding.Found);
        }

        /// <summary>By the whole path if one is given, and otherwise by the name that the game gave.</summary>
        private int Find(Binding binding, string found, out string problem)
        {
            string name = found ?? Chart.Spell(binding.Kind, binding.Name);
            if (binding.Kind != DmKind.State)
            {
                problem = $"the chart has no {binding.Kind.ToString().ToLowerInvariant()} `{name}`";
                return Enumerable.Range(0, Chart.Count(binding.Kind)).Where(at => Chart.NameOf(binding.Kind, at) == name).DefaultIfEmpty(-1).First();
            }
            int index = -1;
            fixed (byte* path = Interop.Utf8(name))
            {
                DmStatus status = found == null ? Native.dm_chart_find_state(Handle.Number, path, &index) : Native.dm_chart_follow_path(Handle.Number, earlierHandle.Number, path, &index);
                problem = status == DmStatus.Ok ? null : status.ToException().Message;
            }
            return index;
        }
    }
}
