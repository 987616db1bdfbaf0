using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

namespace Demeanor.Benchmarks
{
    /// <summary>What a frame costs for each of 2,000 enemies, and what it costs to make and start one.</summary>
    internal static class Benchmark
    {
        private const int Enemies = 2000, Rounds = 41, FramesPerRound = 64;
        /// <summary>A float adds it up exactly, so the table's timers fire in the same frames.</summary>
        private const float Frame = 1f / 64;

        /// <summary>The arguments are lambdas.yaml and params.yaml, baked.</summary>
        private static int Main(string[] arguments)
        {
            using Chart chart = Chart.Load(arguments[0]), withParams = Chart.Load(arguments[1]);
            Workload[] workloads =
            {
                Workload.Of("a bare table", guard => new Table(guard), tables => { foreach (Table table in tables) table.Tick(Frame); }),
                Of("built for each enemy", guard => Guard.Describe(new StateMachine<Guard>(guard))),
                Of("from a template", guard => Guard.Template.Spawn(guard)),
                Of("a chart with lambdas", guard => Guard.BindGuards(Guard.BindStates(new StateMachine<Guard>(guard, chart)))),
                Workload.Of("a chart with parameters", guard => Started(WithDist(Guard.BindStates(new StateMachine<Guard>(guard, withParams)))), machines =>
                {
                    foreach (StateMachine<Guard> machine in machines) WithDist(machine).Tick(Frame);
                }),
            };
            return Compare(workloads);
        }

        /// <summary>They take turns, so that a slow moment of the computer's hits all alike. The first is the yardstick.</summary>
        private static int Compare(Workload[] workloads)
        {
            for (int round = 0; round < Rounds; round++) Array.ForEach(workloads, workload => workload.RunRound());
            Console.WriteLine($"{"",-26}{"frame, ns",10}{"× table",9}{"garbage",9}{"making, ns",12}{"bytes",7}{"kept",7}");
            foreach (Workload it in workloads)
                Console.WriteLine($"{it.Name,-26}{Median(it.Frames),10:F1}{Median(it.Frames.Zip(workloads[0].Frames, (own, table) => own / table)),9:F2}{it.Garbage,9}{Median(it.Makings),12:F0}{it.Bytes,7}{it.Kept,7}");
            if (workloads.All(it => it.Checksum == workloads[0].Checksum)) return 0;
            Console.WriteLine("The checksums differ.");
            return 1;
        }

        private static Workload Of(string name, Func<Guard, StateMachine<Guard>> make) =>
            Workload.Of(name, guard => Started(make(guard)), machines => { foreach (StateMachine<Guard> machine in machines) machine.Tick(Frame); });

        private static StateMachine<Guard> Started(StateMachine<Guard> machine)
        {
            machine.Start();
            return machine;
        }

        private static StateMachine<Guard> WithDist(StateMachine<Guard> machine)
        {
            machine.Set("dist", machine.Owner.Dist);
            return machine;
        }

        private static double Median(IEnumerable<double> values) => values.OrderBy(it => it).ElementAt(Rounds / 2);

        private sealed class Workload
        {
            private readonly Random random = new Random(1);
            private Guard[] guards;
            private Action tick;
            private Func<Guard, object> make;

            public string Name { get; private set; }

            public List<double> Frames { get; } = new List<double>();

            public List<double> Makings { get; } = new List<double>();

            /// <summary>All that making one allocates, kept or not.</summary>
            public long Bytes { get; private set; }

            public long Kept { get; private set; }

            /// <summary>What the frames of the last round allocated.</summary>
            public long Garbage { get; private set; }

            public int Checksum => guards.Aggregate(0, (sum, guard) => unchecked(sum * 31 + guard.Checksum));

            public static Workload Of<TMachine>(string name, Func<Guard, TMachine> make, Action<TMachine[]> tick) where TMachine : class
            {
                var workload = new Workload { Name = name, make = make };
                workload.guards = Enumerable.Range(0, Enemies).Select(_ => new Guard { Dist = 40 * (float)workload.random.NextDouble() }).ToArray();
                // The first also makes what all share.
                TMachine[] machines = Enumerable.Repeat(make(new Guard()), Enemies).ToArray();
                long before = GC.GetTotalMemory(forceFullCollection: true);
                for (int at = 0; at < Enemies; at++) machines[at] = make(workload.guards[at]);
                workload.Kept = (GC.GetTotalMemory(forceFullCollection: true) - before) / Enemies;
                workload.tick = () => tick(machines);
                return workload;
            }

            public void RunRound()
            {
                var (watch, spare, made) = (new Stopwatch(), new Guard { Dist = 20 }, new object[Enemies]);
                long before = Allocations.Count();
                for (int frame = 0; frame < FramesPerRound; frame++)
                {
                    foreach (Guard guard in guards) guard.Dist += guard.Dist < 0 || guard.Dist < 40 && random.Next(2) == 0 ? 0.25f : -0.25f;
                    watch.Start();
                    tick();
                    watch.Stop();
                }
                Garbage = Allocations.Count() - before;
                Frames.Add(watch.Elapsed.TotalMilliseconds * 1e6 / FramesPerRound / Enemies);

                before = Allocations.Count();
                watch.Restart();
                for (int at = 0; at < Enemies; at++) made[at] = make(spare);
                watch.Stop();
                Bytes = (Allocations.Count() - before) / Enemies;
                Makings.Add(watch.Elapsed.TotalMilliseconds * 1e6 / Enemies);
            }
        }
    }
}
