using System;
using System.Collections.Generic;
using Demeanor.Engine;

namespace Demeanor
{
    // What a machine does, for one agent or for all. Each overload for an enum is there because it makes no garbage.
    public sealed unsafe partial class Crowd
    {
        private ulong[] found = Array.Empty<ulong>();
        private DmClip[] shown = Array.Empty<DmClip>();

        public void Set(AgentId agent, Name param, double value)
        {
            fixed (byte* name = names.OfParam(param)) Native.dm_set(Number, agent.Bits, name, value).Check();
        }

        public void Set(AgentId agent, Name param, bool value) => Set(agent, param, value.Bits());

        public double Get(AgentId agent, Name param)
        {
            double value;
            fixed (byte* name = names.OfParam(param)) Native.dm_get(Number, agent.Bits, name, &value).Check();
            return value;
        }

        public void Answer(AgentId agent, Name guard, bool answer)
        {
            fixed (byte* name = names.Of(Chart.Data.Guards, guard)) Native.dm_answer(Number, agent.Bits, name, answer.Bits()).Check();
        }

        public bool Send(AgentId agent, Name @event, in Fields fields = default) => Deliver(agent, @event, fields, isOffer: false);

        public bool Send<TEvent>(AgentId agent, TEvent @event, in Fields fields = default) where TEvent : struct, Enum => Send(agent, Name.Of(@event), fields);

        /// <summary>Like Send, but an event that the chart does not know is just not taken.</summary>
        public bool Offer(AgentId agent, Name @event, in Fields fields = default) => Deliver(agent, @event, fields, isOffer: true);

        public bool Offer<TEvent>(AgentId agent, TEvent @event, in Fields fields = default) where TEvent : struct, Enum => Offer(agent, Name.Of(@event), fields);

        public void Broadcast(Name @event, in Fields fields = default) => Deliver(null, @event, fields, isOffer: false);

        public void Broadcast<TEvent>(TEvent @event, in Fields fields = default) where TEvent : struct, Enum => Broadcast(Name.Of(@event), fields);

        public void OfferToAll(Name @event, in Fields fields = default) => Deliver(null, @event, fields, isOffer: true);

        public bool ChangeState(AgentId agent, Name state, bool force = false, bool reenter = false)
        {
            int hasMoved;
            fixed (byte* name = names.OfState(state)) Native.dm_goto(Number, agent.Bits, name, force.Bits(), reenter.Bits(), &hasMoved).Check();
            return hasMoved != 0;
        }

        public bool ChangeState<TState>(AgentId agent, TState state, bool force = false, bool reenter = false) where TState : struct, Enum => ChangeState(agent, Name.Of(state), force, reenter);

        public bool Push(AgentId agent, Name state, bool force = false, bool reenter = false)
        {
            int hasMoved;
            fixed (byte* name = names.OfState(state)) Native.dm_push(Number, agent.Bits, name, force.Bits(), reenter.Bits(), &hasMoved).Check();
            return hasMoved != 0;
        }

        public bool Pop(AgentId agent, bool force = false)
        {
            int hasMoved;
            Native.dm_pop(Number, agent.Bits, force.Bits(), &hasMoved).Check();
            return hasMoved != 0;
        }

        public bool HasTag(AgentId agent, Name tag)
        {
            int hasIt;
            fixed (byte* name = names.Of(Chart.Data.Tags, tag)) Native.dm_has_tag(Number, agent.Bits, name, &hasIt).Check();
            return hasIt != 0;
        }

        public bool FinishTask(AgentId agent, Name task, bool succeeded)
        {
            int wasRunning;
            fixed (byte* name = names.Of(Chart.Data.Tasks, task)) Native.dm_finish_task(Number, agent.Bits, name, succeeded.Bits(), &wasRunning).Check();
            return wasRunning != 0;
        }

        public bool FinishTask(AgentId agent, TaskRun run, bool succeeded)
        {
            int wasRunning;
            Native.dm_finish_run(Number, agent.Bits, run.Bits, succeeded.Bits(), &wasRunning).Check();
            return wasRunning != 0;
        }

        /// <summary>The run of a task that an agent's tree is waiting for.</summary>
        public TaskRun GetTaskRun(AgentId agent, Name task)
        {
            uint run;
            fixed (byte* name = names.Of(Chart.Data.Tasks, task)) Native.dm_task_run(Number, agent.Bits, name, &run).Check();
            return new TaskRun(run);
        }

        public bool IsIn(AgentId agent, Name state)
        {
            int isActive;
            fixed (byte* name = names.OfState(state)) Native.dm_is_in(Number, agent.Bits, name, &isActive).Check();
            return isActive != 0;
        }

        public bool IsIn<TState>(AgentId agent, TState state) where TState : struct, Enum => IsIn(agent, Name.Of(state));

        public string[] Why(AgentId agent, Name state)
        {
            byte* answer;
            fixed (byte* name = names.OfState(state)) Native.dm_why(Number, agent.Bits, name, &answer).Check();
            return Interop.ReadLines(answer);
        }

        public void GetClips(AgentId agent, List<Playing> clips)
        {
            nuint count = (nuint)shown.Length;
            do
            {
                if ((int)count > shown.Length) shown = new DmClip[2 * (int)count];
                fixed (DmClip* first = shown) Native.dm_clips(Number, agent.Bits, first, (nuint)shown.Length, &count).Check();
            }
            while ((int)count > shown.Length);
            clips.Clear();
            for (int at = 0; at < (int)count; at++) clips.Add(names.Read(shown[at]));
        }

        public void GetAgents(List<AgentId> agents) => Find(null, isTask: false, agents);

        public void GetAgentsIn(Name state, List<AgentId> agents) => Find(names.OfState(state), isTask: false, agents);

        public void GetAgentsIn<TState>(TState state, List<AgentId> agents) where TState : struct, Enum => GetAgentsIn(Name.Of(state), agents);

        /// <summary>Fills a list with the agents whose trees are waiting for a task.</summary>
        public void GetAgentsRunning(Name task, List<AgentId> agents) => Find(names.Of(Chart.Data.Tasks, task), isTask: true, agents);

        public void GetAgentsRunning<TTask>(TTask task, List<AgentId> agents) where TTask : struct, Enum => GetAgentsRunning(Name.Of(task), agents);

        /// <summary>With no agent, it goes to all.</summary>
        private bool Deliver(AgentId? agent, Name @event, in Fields fields, bool isOffer)
        {
            Message message = Chart.Data.MessageOf(@event, fields, isOffer);
            int wasTaken = 0, count = message.Event?.Fields.Count ?? 0;
            DmField* data = stackalloc DmField[Limits.EventFields];
            fixed (byte* name = names.Of(Chart.Data.Events.All, @event), fieldNames = names.OfFields(message.Event))
            {
                byte* next = fieldNames;
                for (int at = 0; at < count; at++)
                {
                    data[at] = new DmField { name = next, value = message.Event.Fields[at].Spell(message.Data[at]).Number };
                    while (*next++ != 0) continue;
                }
                nuint length = (nuint)count;
                if (agent is AgentId one) (isOffer ? Native.dm_offer(Number, one.Bits, name, data, length, &wasTaken) : Native.dm_send(Number, one.Bits, name, data, length, &wasTaken)).Check();
                else (isOffer ? Native.dm_offer_to_all(Number, name, data, length) : Native.dm_broadcast(Number, name, data, length)).Check();
            }
            return wasTaken != 0;
        }

        private void Find(byte[] subject, bool isTask, List<AgentId> agents)
        {
            nuint count = (nuint)found.Length;
            do
            {
                if ((int)count > found.Length) found = new ulong[2 * (int)count];
                nuint room = (nuint)found.Length;
                fixed (byte* name = subject)
                fixed (ulong* first = found)
                    (isTask ? Native.dm_agents_running(Number, name, first, room, &count) : Native.dm_agents_in(Number, name, first, room, &count)).Check();
            }
            while ((int)count > found.Length);
            agents.Clear();
            for (int at = 0; at < (int)count; at++) agents.Add(new AgentId(found[at]));
        }
    }
}
