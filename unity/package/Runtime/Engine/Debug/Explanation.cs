using System.Collections.Generic;
using System.Linq;

namespace Demeanor.Engine
{
    /// <summary>What keeps one transition from firing now. With no obstacle, it fires.</summary>
    internal sealed class Explanation
    {
        public Explanation(Transition transition) => Transition = transition;

        public Transition Transition { get; }

        /// <summary>Each as a sentence, and as the object that the command prints.</summary>
        public List<(string Words, Json Facts)> Obstacles { get; } = new List<(string, Json)>();

        public static string Words(Transition it) =>
            (it.Source.IsRoot ? "any state" : it.Source.Path) + (it.Destinations.Length > 0 ? $" → {it.Destinations.Joined()}" : "") + (it.Label.Length > 0 ? $" ({it.Label})" : "");

        public static Json Facts(Transition it) =>
            new Json { { "source", it.Source.Path }, { "position", it.Source.Transitions.IndexOf(it) }, { "to", it.Destinations }, { "line", it.Line } };

        public static Json InSeconds(long? length) => length == null ? null : Json.Number(length.Value / (double)Nanos.Second);

                /// <summary>To the millisecond, unless that would be nothing.</summary>
                public static string Spelt(long length)
                {
                    long rounded = (length / 500_000 + 1) / 2;
                    return $"{Decimals.Plain(rounded == 0 ? (float)(length / 1e9f) : (float)(rounded / 1000 + rounded % 1000 * 1_000_000 / 1e9))}s";
                }

        /// <summary>Only a share of a clip that is frozen lasts as long as the clock can run.</summary>
        public static string ForAnother(long left) => left >= Nanos.Never / 2 ? "until its clip plays on" : $"for another {Spelt(left)}";

        public void Add(string kind, string words, params (string Key, Json Value)[] facts)
        {
            var json = new Json { { "kind", kind } };
            foreach (var (key, value) in facts) json[key] = value;
            Obstacles.Add((words, json));
        }

        public override string ToString() => $"{Words(Transition)}: {(Obstacles.Count == 0 ? "nothing is in its way" : string.Join("; ", Obstacles.Select(it => it.Words)))}";
    }
}
