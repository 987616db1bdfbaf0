using System;
using System.Collections.Generic;
using UnityEngine;

namespace Demeanor
{
    /// <summary>Runs a chart asset, and plays its clips on an Animator or a legacy Animation beside it.</summary>
    public sealed class ChartRunner : MonoBehaviour
    {
        [SerializeField] private TextAsset chart = null;

        [Tooltip("The asset's extension, which Unity does not tell at run time.")]
        [SerializeField] private string format = "yaml";

        private readonly List<Playing> clips = new List<Playing>();
        private StateMachine<GameObject> machine;
        private AnimatorDriver animatorDriver;
        private AnimationDriver animationDriver;

        /// <summary>Attach states and actions to it in Awake or Start. It starts in the first update.</summary>
        public StateMachine<GameObject> Machine => machine ??= Create();

        private StateMachine<GameObject> Create()
        {
            if (chart == null) throw new InvalidOperationException($"The ChartRunner on {name} has no chart.");
            var lengths = new Dictionary<string, float>();
            if (TryGetComponent(out Animator animator)) animatorDriver = new AnimatorDriver(animator, lengths);
            else if (TryGetComponent(out Animation legacy)) animationDriver = new AnimationDriver(legacy, lengths);
            using Chart loaded = Chart.Parse(chart.bytes, $"{chart.name}.{format}", lengths);
            if (loaded.Warnings.Length > 0) Debug.LogWarning(loaded.Warnings, this);
            return new StateMachine<GameObject>(gameObject, loaded, (ulong)UnityEngine.Random.Range(0, int.MaxValue));
        }

        private void Awake() => _ = Machine;

        private void Update()
        {
            if (machine == null) return;
            machine.Tick(Time.deltaTime);
            machine.GetClips(clips);
            animatorDriver?.Show(machine, clips);
            animationDriver?.Show(clips);
        }

        private void FixedUpdate() => machine?.FixedUpdate(Time.fixedDeltaTime);

        private void OnDestroy() => machine?.Dispose();
    }
}
