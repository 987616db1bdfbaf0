using System.Linq;

namespace Demeanor.Tests
{
    internal static class TemplateTests
    {
        private static readonly StateMachineTemplate<Enemy> Walker = new StateMachineTemplate<Enemy>(machine => machine
            .AddState(Mode.Idle, () => new Counting())
            .AddState(Mode.Rush, onEnter: it => it.Log.Add("+rush"))
            .AddTransition(Mode.Idle, Mode.Rush, it => it.Dist < 10)
            .AddAnyTransition(Mode.Idle, on: Signal.Calm));

        public static void MachinesShareAChartButNeitherObjectsNorEdits()
        {
            StateMachine<Enemy> near = Walker.Spawn(new Enemy { Dist = 1 }), far = Walker.Spawn(new Enemy());
            Assert.Equal(near.Chart, far.Chart);
            near.AddState(Mode.Patrol).Tick(1);
            far.Tick(1);
            Assert.Equal(("1 +rush", "1", 3), (near.Owner.TakeLog(), far.Owner.TakeLog(), Walker.Spawn(null).Chart.States.Count));
            Assert.Throws<DemeanorException>("() => new Counting()", () => new StateMachineTemplate<Enemy>(it => it.AddState("a", new Counting())).Spawn(null));
        }

        public static void WhatADescriptionSubscribesHearsEachMachine()
        {
            int changes = 0;
            var template = new StateMachineTemplate<int>(machine => machine.AddState("a").AddState("b").AddTransition("a", "b").Changed += () => changes++);
            template.Spawn(1).Start();
            template.Spawn(2).Start();
            Assert.Equal(2, changes);
        }

        public static void ATemplateIsAStateAsOftenAsItIsAdded()
        {
            var enemy = new Enemy { Dist = 1 };
            var brain = new StateMachine<Enemy>(enemy).AddState("day", Walker).AddState("night", Walker).AddState("dead").AddTransition("day", "night", after: 1);
            brain.Tick(1.5f);
            Assert.Equal(("night/rush", "1 +rush 1 +rush"), (brain.CurrentPath, enemy.TakeLog()));
            enemy.Dist = 99;
            Assert.Equal((true, "night/idle", "2"), (brain.Send(Signal.Calm), brain.CurrentPath, enemy.TakeLog()));
            Assert.Equal((true, false), (brain.ChangeState("dead"), brain.Send(Signal.Calm)));
        }

        public static void ATemplateBindsCodeToAChartAndItsMachinesReload()
        {
            using Chart chart = Chart.Load("charts/guard.yaml"), archer = Chart.Parse(System.IO.File.ReadAllText("charts/guard.yaml").Replace("'halt'", "'stop'"));
            var template = new StateMachineTemplate<Enemy>(chart, it => it.Bind("chase", () => new Counting()).BindAction("shout", (enemy, args) => enemy.Log.Add(args[0].Text)));
            StateMachine<Enemy> first = template.Spawn(new Enemy()), second = template.Spawn(new Enemy());
            second.Reload(archer);
            first.ChangeState("chase");
            second.ChangeState("chase");
            Assert.Equal(("1 halt", "1 stop"), (first.Owner.TakeLog(), second.Owner.TakeLog()));
        }

        public static void MachinesThatAreBuiltAlmostAlikeKeepTheirOwnCode()
        {
            static StateMachine<Enemy> Build(int kind)
            {
                var brain = new StateMachine<Enemy>(new Enemy()).AddState("a", it => it.Log.Add("a")).AddState("b").AddTransition("a", "b");
                if (kind == 1) brain.Bind("b", it => it.Log.Add("one"));
                if (kind > 1) brain.Bind("b", it => it.Log.Add($"{kind}"));
                brain.Start();
                return brain;
            }
            var all = new[] { 1, 0, 1, 2, 3, 0, 0, 1 }.Select(Build).ToArray();
            Assert.Equal("a one,a,a one,a 2,a 3,a,a,a one", string.Join(",", all.Select(it => it.Owner.TakeLog())));
            all[0].Bind("b", it => it.Log.Add("changed"));
            all[2].ChangeState("a");
            Assert.Equal("a one", all[2].Owner.TakeLog());
        }

        private sealed class Counting : State<Enemy>
        {
            private int entries;

            public override void OnEnter() => Owner.Log.Add($"{++entries}");
        }
    }
}
