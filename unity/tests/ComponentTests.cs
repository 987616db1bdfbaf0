using System.IO;
using System.Reflection;
using System.Text;
using Demeanor.Samples;
using UnityEngine;

namespace Demeanor.Tests
{
    /// <summary>On stand-ins, so these show what is asked of Unity, and not what Unity does.</summary>
    internal static class ComponentTests
    {
        private const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;

        public static void TheSampleFadesALegacyAnimationWithItsOwnClipLengths()
        {
            AnimationState stand = new AnimationState { name = "Stand", length = 5 }, walk = new AnimationState { name = "Walk", length = 1 };
            ChartRunner runner = Spawn(File.ReadAllBytes("charts/character.yaml"), new Animation { stand, walk });
            var keys = new CharacterKeys { gameObject = runner.gameObject };
            for (int frame = 0; frame < 10; frame++) Call(runner, "Update");
            Input.Pressed = KeyCode.Alpha1 + 2;
            Call(keys, "Update");
            Call(runner, "Update");
            Assert.Equal((0.5f, 1.1f, 0.5f, true), (stand.weight, stand.time, walk.weight, walk.enabled));
        }

        public static void AnAnimatorGetsItsValuesAndOneCrossFadeForEachChange()
        {
            var animator = new Animator();
            ChartRunner runner = Spawn(Encoding.UTF8.GetBytes("states: { a: { clip: A }, b: { clip: B, fade: 1s, animator: { On: true, Index: 3 } } }"), animator);
            Call(runner, "Update");
            runner.Machine.ChangeState("b");
            for (int frame = 0; frame < 3; frame++) Call(runner, "Update");
            Assert.Equal(((int)'A', 0f), animator.Fades[0]);
            Assert.Equal(((int)'B', 0.9f), animator.Fades[1]);
            Assert.Equal((2, true, 3), (animator.Fades.Count, (bool)animator.Values["On"], (int)animator.Values["Index"]));
        }

        private static ChartRunner Spawn(byte[] chart, Component player)
        {
            var runner = new ChartRunner { gameObject = new GameObject() };
            runner.gameObject.Components.AddRange(new[] { runner, player });
            typeof(ChartRunner).GetField("chart", Private).SetValue(runner, new TextAsset { bytes = chart, name = "test" });
            Call(runner, "Awake");
            return runner;
        }

        private static void Call(Component component, string @event) => component.GetType().GetMethod(@event, Private).Invoke(component, null);
    }
}
