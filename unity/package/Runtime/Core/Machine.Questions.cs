using System;
using System.Collections.Generic;
using System.Linq;
using Demeanor.Engine;

namespace Demeanor
{
    // Questions run no hooks and change nothing, so hooks and conditions may ask them too.
    public partial class Machine
    {
        /// <summary>The sum of all ticks, in seconds.</summary>
        public double Time => Agent.Now / 1e9;

        /// <summary>Whether it has reached a final state at the top level, or has been stopped.</summary>
        public bool IsFinished => Agent.IsFinished;

        /// <summary>The path of the innermost active state; with regions, of the first region's.</summary>
        public string CurrentPath => NextLeaf(null)?.Path;

        /// <summary>A parameter's value. A bool is 0 or 1, and a named value is its number.</summary>
        public double Get(Name param) => ValueOf(param).Number;

        public double Get<TParam>(TParam param) where TParam : struct, Enum => Get(Name.Of(param));

        /// <summary>The name of a parameter's value, or null if it has no named values.</summary>
        public string GetNamed(Name param) => ValueOf(param).Word;

        /// <summary>Whether a state is active. A name that several states share means any of them, and one that the chart does not have gives false.</summary>
        public bool IsIn(string state)
        {
            foreach (State meant in Agent.Chart.States.Meant(state))
            {
                if (live.IsActive(meant)) return true;
            }
            return false;
        }

        public bool IsIn<TState>(TState state) where TState : struct, Enum => IsIn(Name.Of(state).Text);

        public bool IsSuspended(Name state) => TimeIn(state) != null && !IsIn(state.Text);

        /// <summary>The seconds for which a state has been active, if it is that or suspended.</summary>
        public double? TimeIn(Name state)
        {
            long? time = null;
            foreach (State meant in Agent.Chart.States.Meant(state.Text)) time = live.IsActive(meant) ? live.TimeIn(meant) : time ?? live.TimeIn(meant);
            return time / 1e9;
        }

        /// <summary>Whether a state with this tag is active.</summary>
        public bool HasTag(Name tag) => Agent.Chart.Tags.Find(tag.Text) is Tag found && live.HasTag(found);

        public bool HasTag<TTag>(TTag tag) where TTag : struct, Enum => HasTag(Name.Of(tag));

        /// <summary>The seconds that are left of a cooldown which transitions share.</summary>
        public double CooldownLeft(Name cooldown) => Math.Max(Agent.Cells[live.Chart.FirstCooldown + live.Chart.Cooldowns.Get(cooldown.Text).Index].Minus(live.Now), 0) / 1e9;

        /// <summary>The run of a task that a tree is waiting for.</summary>
        public TaskRun GetTaskRun(Name task) => new TaskRun(Agent.FindRun(live.Chart.Tasks.Get(task.Text), 0));

        /// <summary>The innermost active state that the enum names. With an enum for each region, that is the region's state.</summary>
        public TState? Current<TState>() where TState : struct, Enum
        {
            for (State leaf = NextLeaf(null); leaf != null; leaf = NextLeaf(leaf))
            {
                for (State state = leaf; state != null; state = state.Parent)
                {
                    if (Enums<TState>.Find(state) is TState found) return found;
                }
            }
            return null;
        }

        /// <summary>The innermost state that was exited last.</summary>
        public TState? Previous<TState>() where TState : struct, Enum => Enums<TState>.Find(Agent.Previous);

        /// <summary>The state that an event would lead to now, without sending it.</summary>
        public TState? LeadsTo<TState>(Name @event) where TState : struct, Enum
        {
            EventKind kind = Agent.Chart.MessageOf(@event, default, isOffer: true).Event;
            return kind == null ? null : Enums<TState>.Find(OnCopy(copy => copy.LeadsTo(kind), throwsItsError: true));
        }

        /// <summary>What keeps each transition into a state from firing.</summary>
        public string[] Why(Name state)
        {
            State[] meant = Agent.Chart.States.Meant(state.Text) is { Length: > 0 } found ? found : throw live.Chart.States.Complaint(state.Text ?? "");
            return OnCopy(copy => meant.SelectMany(it => Engine.Why.OfState(copy, it)).Select(it => it.ToString()).ToArray());
        }

        /// <summary>What would keep each transition that waits for an event from taking it now.</summary>
        public string[] WhyEvent(Name @event, in Fields fields = default)
        {
            Message message = Agent.Chart.MessageOf(@event, fields, isOffer: false);
            return OnCopy(copy => Array.ConvertAll(Engine.Why.OfEvent(copy, message), it => it.ToString()));
        }

        /// <summary>Fills a list with the clips to show now, layer by layer.</summary>
        public void GetClips(List<Playing> clips)
        {
            clips.Clear();
            foreach (Layer layer in Agent.Chart.Layers) new Mixer(live, layer).AddPlaying(live.Now, clips);
        }

        /// <summary>Fills a list with every animator value.</summary>
        public void GetAnimatorValues(List<AnimatorValue> values)
        {
            values.Clear();
            foreach (Variable value in Agent.Chart.AnimatorValues) values.Add(new AnimatorValue(value.Name, live.AnimatorValue(value)));
        }

        /// <summary>Asks a question of a copy of the agent. Meanwhile, that is the one that conditions see.</summary>
        internal TAnswer OnCopy<TAnswer>(Func<Agent, TAnswer> question, bool throwsItsError = false)
        {
            var (own, wasInCall) = (Writable(), isInCall);
            (live, isInCall) = (own.CopyBetweenSteps(new TrialHost(own.Host)), true);
            try
            {
                TAnswer answer = question(live);
                return live.End() is Exception error && throwsItsError ? throw error : answer;
            }
            finally
            {
                (live, isInCall) = (own, wasInCall);
                if (!isInCall) chores?.Throw();
            }
        }

        /// <summary>The next active state that has no active child. In a hook, a parent may be one.</summary>
        private protected State NextLeaf(State after)
        {
            State[] slots = Agent.Slots;
            for (int slot = after?.SlotsEnd ?? 1; slot < slots.Length; slot++)
            {
                if (slots[slot] is State state && (state.IsLeaf || slots[slot + 1] == null)) return state;
            }
            return null;
        }

        private Literal ValueOf(Name param) => Agent.Chart.Params.Get(param.Text) is var found ? found.Spell(live.Param(found.Index)) : default;
    }
}
