using System;
using System.Collections.Generic;
using Demeanor.Benchmarks;

namespace Demeanor.Tests
{
    internal static class ClassicTests
    {
        public static void StatesEnterUpdateAndDecideAndTheTableLeadsOn()
        {
            using var brain = Brain(out Enemy enemy);
            brain.Start();
            Assert.Equal(("+idle", Mode.Idle), (enemy.TakeLog(), brain.Current<Mode>().Value));
            Assert.Equal((Mode.Rush, (Mode?)null), (brain.LeadsTo<Mode>(Signal.Alarm).Value, brain.LeadsTo<Mode>(Signal.Calm)));
            brain.Tick(2.5f);
            Assert.Equal(("-idle +rush", 5f), (enemy.TakeLog(), enemy.Dist));
            brain.FixedUpdate(0.02f);
            Assert.Equal(("fixed rush", Mode.Patrol), (enemy.TakeLog(), brain.Previous<Mode>().Value));
            Assert.Equal((false, true), (brain.ChangeState(Mode.Rush), brain.ChangeState(Mode.Rush, reenter: true)));
            Assert.Equal((true, "-rush +rush -rush +idle"), (brain.Send(Signal.Calm), enemy.TakeLog()));

            enemy.Dist = 99;
            brain.ChangeState(Mode.Patrol);
            for (int frame = 0; frame < 60; frame++) brain.Tick(1f / 60);
            Assert.Equal("-idle +idle", enemy.TakeLog());
        }

        public static void AnObserverSeesTheSourceTheTargetAndTheEvent()
        {
            using var brain = Brain(out Enemy enemy);
            brain.Changed += () => enemy.Log.Add($"{brain.Source<Mode>()}>{brain.Target<Mode>()}:{brain.Event<Signal>()}:{brain.Current<Mode>()}");
            brain.Send(Signal.Alarm);
            Assert.Equal("+idle -idle +rush Idle>Rush:Alarm:Rush", enemy.TakeLog());
        }

        public static void ABadEditChangesNothingAndAGoodOneKeepsTheState()
        {
            using var brain = Brain(out Enemy enemy);
            brain.Send(Signal.Alarm);
            enemy.TakeLog();
            Assert.Throws<DemeanorException>("defined twice", () => brain.AddState(Mode.Rush, new Logged("second")));
            Assert.Throws<DemeanorException>("still leads to it", () => brain.RemoveState(Mode.Rush));
            Assert.Throws<DemeanorException>("unknown state `stand_wait`", () => brain.AddTransition(Mode.Rush, Mode.StandWait));
            brain.AddState(Mode.StandWait, it => it.Log.Add("+wait")).AddAnyTransition(Mode.StandWait, on: Signal.Hit);
            Assert.Equal((Mode.Rush, ""), (brain.Current<Mode>().Value, enemy.TakeLog()));

            brain.Edit(it => it.RemoveState(Mode.Rush).RemoveTransition(Mode.Idle, on: Signal.Alarm).RemoveTransition(Mode.Patrol, Mode.Rush));
            brain.Send(Signal.Hit);
            Assert.Equal("-rush +idle -idle +wait", enemy.TakeLog());
        }

        public static void AnEditInAHookAppliesWhenTheCallEnds()
        {
            using var brain = new StateMachine<int>(0);
            brain.AddState("first", _ => brain.AddState("second").AddTransition("first", "second")).Start();
            Assert.Equal("second", brain.CurrentPath);
        }

        public static void AnExceptionInAHookOrAConditionReachesTheCallerAndTheMachineGoesOn()
        {
            using var brain = Brain(out Enemy enemy);
            brain.AddState(Mode.StandWait, _ => throw new FormatException("in enter"));
            brain.AddTransition(Mode.StandWait, Mode.Idle, Signal.Hit, when: _ => throw new FormatException("in when"));
            Assert.Throws<FormatException>("in enter", () => brain.ChangeState(Mode.StandWait));
            Assert.Throws<FormatException>("in when", () => brain.Send(Signal.Hit));
            Assert.Throws<DemeanorException>("unknown state `nowhere`", () => brain.ChangeState("nowhere"));
            Assert.Equal((true, "+idle -idle +rush"), (brain.ChangeState(Mode.Rush), enemy.TakeLog()));
            brain.Dispose();
            Assert.Throws<ObjectDisposedException>("", () => brain.Tick(1));
        }

        public static void OneMachinesHookCanDriveAnother()
        {
            using var squad = Brain(out Enemy enemy);
            using var leader = new StateMachine<int>(0);
            leader.AddState("call", _ => squad.Send(Signal.Alarm)).AddState("heard", _ => enemy.Log.Add("heard"));
            squad.Changed += () => leader.ChangeState("heard");
            leader.Start();
            Assert.Equal("+idle -idle +rush heard", enemy.TakeLog());
        }

        public static void CodeAttachesToAChartAndFollowsASaveAndAReload()
        {
            const string Yaml = "params: { hp: 100 }\nevents: { hit: { data: { damage: 0 } } }\nstates:\n" +
                "  idle: { transitions: [{ on: hit, if: near(), do: bleed, to: stand-wait }] }\n  stand-wait:\n";
            var enemy = new Enemy();
            using Chart chart = Chart.Parse(Yaml), next = Chart.Parse(Yaml.Replace("  idle", "  new:\n  idle"));
            using var brain = new StateMachine<Enemy>(enemy, chart);
            brain.Bind(Mode.StandWait, new Logged("wait")).BindGuard("near", it => it.Dist < 5);
            brain.BindAction("bleed", _ => brain.Set("hp", brain.Get("hp") - brain.Field("damage"))).Start();
            Assert.Equal(true, brain.Why(Mode.StandWait)[0].Contains("`near()` is false"));
            enemy.Dist = 1;
            brain.Send(Signal.Hit, Fields.Of("damage", 30));
            string save = brain.Save();
            brain.Reload(next);
            brain.ChangeState("new");
            Assert.Equal((0, 70.0, Mode.StandWait), (brain.Load(save).Length, brain.Get("hp"), brain.Current<Mode>().Value));
            Assert.Equal("+wait -wait =wait", enemy.TakeLog());
            Assert.Throws<DemeanorException>("did you mean `idle`?", () => brain.Bind("idel", new Logged("x")));
        }

        public static void AReloadKeepsWhatCodeAddedAndFindsRenamedAndReturningStates()
        {
            var enemy = new Enemy();
            using Chart first = Chart.Parse("states: { idle: , rush: }"), second = Chart.Parse("states: { calm: { formerly: idle } }");
            using var brain = new StateMachine<Enemy>(enemy, first).Bind(Mode.Idle, new Logged("idle")).Bind(Mode.Rush, new Logged("rush"));
            brain.AddState(Mode.StandWait).AddAnyTransition(Mode.StandWait, on: Signal.Hit).Start();
            brain.Chart.Dispose();
            Assert.Equal("dropped the code for `rush`, which the chart has no place for", string.Join(";", brain.Reload(second)));
            brain.Send("hit");
            Assert.Equal(("+idle -idle", "stand_wait"), (enemy.TakeLog(), brain.CurrentPath));
            brain.Reload(first);
            brain.ChangeState(Mode.Rush);
            Assert.Equal("+rush", enemy.TakeLog());
            Assert.Equal(true, brain.Reload(second)[0].Contains("dropped the state `rush`"));
        }

        public static void AReloadNamesTheValueThatAParameterHasLost()
        {
            static Chart With(string values) => Chart.Parse($"params: {{ weapon: {{ one-of: [{values}] }} }}\nstates: {{ a: }}");
            using var machine = new Machine(With("axe, bow"));
            machine.Set("weapon", "bow");
            Assert.Equal("took the parameter `weapon` by default, since it can no longer be `bow`", string.Join(";", machine.Reload(With("axe, club"))));
        }

        public static void CodeOutlastsReloadsAndEditsAndFollowsAMovedState()
        {
            var enemy = new Enemy();
            using Chart first = Chart.Parse("states: { idle: { transitions: [{ on: hit, if: sees(), to: idle }] }, rush: }");
            using Chart second = Chart.Parse("states: { idle: }"), third = Chart.Parse("states: { idle: , alive: { states: { rush: } }, flee: }");
            using var brain = new StateMachine<Enemy>(enemy, first).Bind(Mode.Rush, new Logged("rush")).BindGuard("sees", _ => true);
            brain.Start();
            brain.RemoveTransition(Mode.Idle).Reload(second);
            brain.AddState("flee").Reload(third);
            brain.Reload(Chart.Parse("states: { idle: , alive: { states: { rush: } }, flee: }\ntransitions: [{ on: alarm, if: sees(), to: rush }]"));
            brain.Send(Signal.Alarm);
            Assert.Equal(("+rush", "alive/rush"), (enemy.TakeLog(), brain.CurrentPath));
        }

        public static void AMachineKnowsItsChartAfterAReloadThatLoops()
        {
            const string Loop = "states: { idle: { transitions: [{ if: GUARD, to: idle, reenter: true }] } }";
            using Chart first = Chart.Parse("states: { idle: { transitions: [{ on: hit, if: spins(), to: idle }] } }");
            using Chart refused = Chart.Parse(Loop.Replace("GUARD", "true")), taken = Chart.Parse(Loop.Replace("GUARD", "spins()"));
            using var machine = new Machine(first);
            machine.Answer("spins", true);
            machine.Start();
            Assert.Throws<DemeanorException>("endless loop", () => machine.Reload(refused));
            Assert.Equal(first, machine.Chart);
            Assert.Throws<DemeanorException>("endless loop", () => machine.Reload(taken));
            Assert.Equal(taken, machine.Chart);
        }

        public static void BothKindsOfMachineNameTheFirstRegionThatAnEnumFits()
        {
            foreach (var (first, expected) in new[] { ("other", Mode.Rush), ("idle", Mode.Idle) })
            {
                using Chart chart = Chart.Parse($"{{ type: parallel, states: {{ a: {{ states: {{ {first}: }} }}, b: {{ states: {{ rush: }} }} }} }}");
                using Machine plain = new Machine(chart), classic = new StateMachine<int>(0, chart);
                Assert.Equal(null, classic.CurrentPath);
                plain.Start();
                classic.Start();
                Assert.Equal((expected, expected, $"a/{first}"), (plain.Current<Mode>().Value, classic.Current<Mode>().Value, classic.CurrentPath));
            }
        }

        public static void AConditionCanAskForAStateAndAGuardNeedsCodeOrAnAnswer()
        {
            using Chart chart = Chart.Parse("states: { idle: , rush: { transitions: [{ on: calm, if: near(), to: idle }] } }");
            using var brain = new StateMachine<int>(0, chart);
            Assert.Equal(null, brain.CurrentPath);
            brain.AddTransition(Mode.Idle, Mode.Rush, when: _ => brain.IsIn(Mode.Idle));
            Assert.Throws<DemeanorException>("`near` has no code", () => brain.Send(Signal.Calm));
            brain.Answer("near", false);
            Assert.Equal((false, "rush"), (brain.Send(Signal.Calm), brain.CurrentPath));
        }

        public static void AnEditAppliesThoughItsHookThrowsAndAStateThatIsAddedAgainHasNoOldCode()
        {
            using var brain = Brain(out Enemy enemy);
            brain.AddState("bad", _ =>
            {
                brain.RemoveState(Mode.Rush).AddState(Mode.Rush).AddState("new");
                throw new FormatException("in enter");
            });
            Assert.Throws<FormatException>("in enter", () => brain.ChangeState("bad"));
            Assert.Equal((true, true, "+idle -idle"), (brain.ChangeState("new"), brain.ChangeState(Mode.Rush), enemy.TakeLog()));
        }

        public static void ATreeStartsTicksAndAbortsItsTasks()
        {
            var enemy = new Enemy();
            using Chart chart = Chart.Parse("states:\n  hunt: { tree: { task: approach }, transitions: [{ on: done, to: idle }] }\n  idle:\n");
            using var brain = new StateMachine<Enemy>(enemy, chart).BindTask("approach", new Approach());
            brain.Tick(1);
            brain.ChangeState("hunt", reenter: true);
            brain.Tick(1);
            Assert.Equal(("start abort start", "hunt"), (enemy.TakeLog(), brain.CurrentPath));
            brain.Tick(1);
            Assert.Equal(("", "idle", 0f), (enemy.TakeLog(), brain.CurrentPath, enemy.Dist));
        }

        public static void ASteadyFrameMakesNoGarbage()
        {
            using Chart idle = Chart.Parse("states: { idle: { clip: Idle, animator: { Still: true }, enter: \"shout('halt', 2)\" } }");
            using var brain = new StateMachine<Enemy>(new Enemy(), idle).BindAction("shout", (it, args) => it.Dist = (float)args[1].Value + args[0].Text.Length);
            brain.AddState(Mode.Patrol, new Patrol(), options: new StateOptions { Clip = "Walk" }).AddParam("hp", 1).AddEvent(Signal.Alarm, fields: "size");
            Snapshot snapshot = null;
            brain.AddTransition(Mode.Idle, Mode.Patrol, Signal.Alarm, when: it => it.Dist < 99);
            using Chart chart = Chart.Load("charts/enemy.yaml");
            using var crowd = new Crowd(chart);
            var (happenings, clips, values, agents) = (new List<Happening>(999), new List<Playing>(), new List<AnimatorValue>(), new List<AgentId>());
            var dists = new float[100];
            foreach (float _ in dists) crowd.Spawn();
            long before = 0;
            for (int frame = 0; frame < 2000; frame++)
            {
                if (frame == 1000) before = Allocations.Count();
                brain.Set("hp", frame);
                brain.Send(Signal.Alarm, Fields.Of("size", 2));
                brain.Tick(0.1f);
                brain.Restore(snapshot = brain.TakeSnapshot(snapshot));
                brain.GetClips(clips);
                brain.GetAnimatorValues(values);
                _ = (brain.Current<Mode>(), brain.IsIn(Mode.Idle));
                crowd.SetColumn("dist", dists);
                crowd.Tick(0.1f);
                crowd.GetHappenings(happenings);
                crowd.GetAgentsIn(Mode.Rush, agents);
                crowd.GetAgentsIn("attack", agents);
            }
            Assert.Equal((0L, 100), (Allocations.Count() - before, agents.Count));
            Assert.Equal(true, before > 0);
        }

        private static StateMachine<Enemy> Brain(out Enemy enemy) =>
            new StateMachine<Enemy>(enemy = new Enemy())
                .AddState(Mode.Idle, new Logged("idle"))
                .AddState(Mode.Patrol, new Patrol())
                .AddState(Mode.Rush, new Logged("rush"))
                .AddTransition(Mode.Idle, Mode.Patrol, after: 2)
                .AddTransition(Mode.Idle, Mode.Rush, on: Signal.Alarm)
                .AddTransition(Mode.Patrol, Mode.Rush, when: it => it.Dist < 10)
                .AddTransition(Mode.Rush, Mode.Idle, on: Signal.Calm);
    }
}
