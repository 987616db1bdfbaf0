using System;
using System.Collections;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Demeanor.Tests
{
    internal static class CoroutineTests
    {
        public static void ACoroutineWaitsOnTheMachinesClockAndRaisesDone()
        {
            var enemy = new Enemy();
            var brain = Leading(new StateMachine<Enemy>(enemy).AddCoroutineState("work", it => Work(it, 1f)));
            for (int frame = 0; frame < 2; frame++) brain.Tick(0.5f);
            Assert.Equal(("begin", "work"), (enemy.TakeLog(), brain.CurrentPath));
            brain.Tick(0.5f);
            Assert.Equal(("end finally", "done"), (enemy.TakeLog(), brain.CurrentPath));
        }

        public static void LeavingStopsACoroutineAndALoadStartsItOver()
        {
            var enemy = new Enemy();
            var brain = Leading(new StateMachine<Enemy>(enemy).AddCoroutineState("work", it => Work(it, Work(it, 9))));
            brain.Tick(1);
            brain.Load(brain.Save());
            brain.Tick(1);
            brain.ChangeState("done");
            Assert.Equal("begin begin finally finally begin begin finally finally", enemy.TakeLog());
        }

        public static void ACoroutineCanBeATreesTask()
        {
            using Chart chart = Chart.Parse("states: { work: { tree: { sequence: [{ task: dig }, { task: dig }] } } }");
            using var brain = new StateMachine<Enemy>(new Enemy(), chart).BindTask("dig", () => new CoroutineTask<Enemy>(it => Work(it, null)));
            for (int frame = 0; frame < 4; frame++) brain.Tick(1);
            Assert.Equal("begin end finally begin end finally", brain.Owner.TakeLog());
        }

        public static void ACoroutineThatThrowsFails()
        {
            var brain = Leading(new StateMachine<Enemy>(new Enemy()).AddCoroutineState("work", it => Work(it, new WaitForSeconds(1))));
            Assert.Throws<DemeanorException>("cannot wait for a WaitForSeconds", () => brain.Tick(1));
            brain.Tick(1);
            Assert.Equal(("failed", "begin finally"), (brain.CurrentPath, brain.Owner.TakeLog()));
        }

        public static void ARestoreStopsACoroutineAndStartsOverOneThatRanThen()
        {
            var enemy = new Enemy();
            var brain = Leading(new StateMachine<Enemy>(enemy).AddCoroutineState("work", it => Work(it, null)));
            Snapshot before = brain.TakeSnapshot();
            brain.Tick(1);
            Snapshot during = brain.TakeSnapshot();
            brain.Restore(before);
            Assert.Equal("begin finally", enemy.TakeLog());
            for (int round = 0; round < 2; round++)
            {
                brain.Restore(during);
                brain.Tick(1);
                brain.Tick(1);
                Assert.Equal(("done", "begin end finally"), (brain.CurrentPath, enemy.TakeLog()));
            }
        }

        public static void ACoroutineWaitsForEverButNeverSpins()
        {
            static IEnumerator Spin()
            {
                while (true) yield return Array.Empty<object>().GetEnumerator();
            }
            var brain = Leading(new StateMachine<Enemy>(new Enemy()).AddCoroutineState("work", it => Work(it, float.PositiveInfinity)).AddCoroutineState("spin", _ => Spin()));
            for (int frame = 0; frame < 3; frame++) brain.Tick(1000);
            Assert.Equal(("work", true), (brain.CurrentPath, brain.ChangeState("spin")));
            Assert.Throws<DemeanorException>("yield return null", () => brain.Tick(1));
        }

        public static void NoFailureOfAnAsyncMethodIsLost()
        {
            var work = new TaskCompletionSource<int>();
            var brain = Leading(new StateMachine<Enemy>(null).AddAsyncState("work", (_, _) => work.Task));
            brain.Tick(1);
            brain.ChangeState("done");
            work.SetException(new FormatException("in a finally block"));
            Assert.Throws<FormatException>("in a finally block", () => brain.Tick(1));
            (work = new TaskCompletionSource<int>()).SetCanceled();
            brain.ChangeState("work");
            Assert.Throws<OperationCanceledException>("", () => brain.Tick(1));
        }

        public static void UnityRunsACoroutineThatWaitsInItsWay()
        {
            var (enemy, host) = (new Enemy(), new MonoBehaviour { gameObject = new GameObject() });
            var brain = Leading(new StateMachine<Enemy>(enemy).AddCoroutineState("work", _ => host, it => Work(it, new WaitForSeconds(1))));
            brain.Tick(1);
            brain.ChangeState("work", reenter: true);
            brain.Tick(1);
            Figure.Call(host.gameObject.Components[0], "OnDisable");
            brain.Tick(1);
            host.ResumeCoroutines();
            brain.Tick(1);
            Assert.Equal(("done", "begin finally begin finally begin end finally"), (brain.CurrentPath, enemy.TakeLog()));
        }

        public static void AnAsyncMethodIsCancelledOnExitAndEndsItsState()
        {
            var (work, token) = (new TaskCompletionSource<int>(), default(CancellationToken));
            var brain = Leading(new StateMachine<Enemy>(null).AddAsyncState("work", (_, own) =>
            {
                (work, token) = (new TaskCompletionSource<int>(), own);
                return work.Task;
            }));
            brain.Tick(1);
            brain.ChangeState("work", reenter: true);
            Assert.Equal(true, token.IsCancellationRequested);
            work.SetResult(0);
            brain.Tick(1);
            Assert.Equal(("work", false), (brain.CurrentPath, token.IsCancellationRequested));
            work.SetResult(0);
            brain.Tick(1);
            Assert.Equal("done", brain.CurrentPath);

            brain.ChangeState("work");
            brain.Tick(1);
            work.SetException(new FormatException("lost the way"));
            Assert.Throws<FormatException>("lost the way", () => brain.Tick(1));
            brain.Tick(1);
            Assert.Equal("failed", brain.CurrentPath);
        }

        private static StateMachine<Enemy> Leading(StateMachine<Enemy> brain) =>
            brain.AddState("done").AddState("failed").AddTransition("work", "done", on: "done").AddTransition("work", "failed", on: "failed");

        private static IEnumerator Work(Enemy enemy, object wait)
        {
            try
            {
                enemy.Log.Add("begin");
                yield return wait;
                enemy.Log.Add("end");
            }
            finally
            {
                enemy.Log.Add("finally");
            }
        }
    }
}
