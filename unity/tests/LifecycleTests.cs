using System.Collections.Generic;
using System.Linq;

namespace Demeanor.Tests
{
    internal static class LifecycleTests
    {
        private const string Hunter = "states:\n  idle: { transitions: [{ on: alarm, do: shout, to: hunt }] }\n  hunt: { tree: { sequence: [{ task: approach }, { do: strike }] } }\n";

        public static void LoadsRebindingRestartsAndDisposalEndWhatBegan()
        {
            using Chart chart = Chart.Parse(Hunter);
            var enemy = new Enemy();
            var brain = new StateMachine<Enemy>(enemy, chart).Bind("hunt", new Logged("hunt")).BindTask("approach", new Approach());
            brain.Send(Signal.Alarm);
            brain.Tick(0.1);
            brain.Load(brain.Save());
            Assert.Equal("+hunt start ~hunt ~task =hunt =task", enemy.TakeLog());
            brain.Bind("hunt", new Logged("stalk")).Bind("idle", new Logged("idle")).BindTask("approach", new Approach());
            Assert.Equal("-hunt +stalk abort start", enemy.TakeLog());
            brain.Restart();
            brain.Start();
            brain.Dispose();
            brain.Dispose();
            Assert.Equal("-stalk abort +idle -idle", enemy.TakeLog());
        }

        public static void DisposalInAHookWaitsUntilTheCallEnds()
        {
            var enemy = new Enemy();
            var brain = new StateMachine<Enemy>(enemy);
            brain.AddState("dead", _ => brain.Dispose(), onExit: it => it.Log.Add("-dead")).Start();
            Assert.Equal("-dead", enemy.TakeLog());
            Assert.Throws<System.ObjectDisposedException>("", () => brain.Tick(1));
        }

        public static void HappeningsStayUntilTheyAreReadAndALateResultEndsNoOtherRun()
        {
            using Chart chart = Chart.Parse(Hunter);
            using Machine first = new Machine(chart), machine = new Machine(chart);
            var happenings = new List<Happening>();
            first.Send("alarm");
            first.Tick(0.1);
            machine.Load(first.Save());
            foreach (Machine reader in new[] { first, machine })
            {
                reader.GetHappenings(happenings);
                Assert.Equal("idle idle shout hunt approach", string.Join(" ", happenings.Select(it => it.Name)));
            }
            TaskRun aborted = happenings.Last().Run;
            machine.ChangeState("hunt", reenter: true);
            machine.Tick(0.1);
            Assert.Equal((false, true), (machine.FinishTask(aborted, true), machine.FinishTask(machine.GetTaskRun("approach"), true)));
        }

        public static void EachHasItsOwnSeedAndRefusesUnknownEventsAndSavesWithOtherEdits()
        {
            using Chart chart = Chart.Parse(Hunter);
            using StateMachine<int> edited = new StateMachine<int>(0, chart), plain = new StateMachine<int>(0, chart), zero = new StateMachine<int>(0, chart, 0);
            Assert.Equal((true, 0UL), (edited.Seed != plain.Seed, zero.Seed));
            Assert.Throws<DemeanorException>("did you mean `alarm`?", () => plain.Send("alram"));
            Assert.Equal(false, plain.Offer("alram"));
            edited.AddState("leap").Start();
            Assert.Throws<DemeanorException>("leap", () => plain.Load(edited.Save()));
            Assert.Equal(0, plain.Load(edited.Save(), withoutEdits: true).Length);
        }
    }
}
