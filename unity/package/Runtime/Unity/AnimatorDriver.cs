using System.Collections.Generic;
using UnityEngine;

namespace Demeanor
{
    /// <summary>Sets an Animator's parameters, and cross-fades it to the state that is named as the clip is.</summary>
    internal sealed class AnimatorDriver
    {
        private readonly Animator animator;
        private readonly List<AnimatorValue> values = new List<AnimatorValue>();
        private readonly Dictionary<int, Playing> shown = new Dictionary<int, Playing>();

        public AnimatorDriver(Animator animator, Dictionary<string, float> lengths)
        {
            this.animator = animator;
            if (animator.runtimeAnimatorController == null) return;
            foreach (AnimationClip clip in animator.runtimeAnimatorController.animationClips) lengths[clip.name] = clip.length;
        }

        public void Show(Machine machine, List<Playing> clips)
        {
            machine.GetAnimatorValues(values);
            foreach (AnimatorValue value in values)
            {
                if (value.IsBool) animator.SetBool(value.Name, value.Value != 0);
                else if (value.IsInt) animator.SetInteger(value.Name, (int)value.Value);
                else animator.SetFloat(value.Name, (float)value.Value);
            }
            for (int layer = 0; layer < animator.layerCount; layer++) ShowLayer(layer, clips);
        }

        /// <summary>An Animator takes no weights, so it follows the heaviest clip that the fade leads to.</summary>
        private void ShowLayer(int layer, List<Playing> clips)
        {
            Playing target = default;
            foreach (Playing playing in clips)
            {
                if (playing.LayerIndex == layer && playing.TargetWeight > target.TargetWeight) target = playing;
            }
            bool wasShown = shown.TryGetValue(layer, out Playing before);
            if (target.Clip == null && !wasShown) return;
            shown[layer] = target;
            if (layer > 0) animator.SetLayerWeight(layer, target.LayerWeight);
            bool hasRestarted = target.FadeLeft > before.FadeLeft && target.Time < before.Time;
            if (target.Clip == null || (target.Clip == before.Clip && !hasRestarted)) return;
            int state = Animator.StringToHash(target.Clip);
            if (animator.HasState(layer, state)) animator.CrossFadeInFixedTime(state, wasShown ? target.FadeLeft : 0, layer, target.Time);
        }
    }
}
