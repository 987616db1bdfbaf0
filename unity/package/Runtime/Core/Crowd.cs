using System;
using System.Collections.Generic;

namespace Demeanor
{
    /// <summary>Any number of agents on one chart. Write columns, tick once, and read what happened.</summary>
    public sealed unsafe class Crowd : Runner
    {
        private ulong[] found = Array.Empty<ulong>();

        public Crowd(Chart chart, ulong seed = 0)
        {
            nuint number;
            Native.dm_crowd_new(chart.Handle.Number, seed, &number).Check();
            (Handle, Chart) = (new Handle(number), chart);
        }

        /// <summary>Adds an agent. It starts in the next call that concerns it, so its parameters can be set first.</summary>
        public Agent Spawn()
        {
            ulong bits;
            Native.dm_spawn(Number, &bits).Check();
            return new Agent(bits);
        }

        public void Despawn(Agent agent) => Native.dm_despawn(Number, agent.Bits).Check();

        /// <summary>Sets a parameter of the agents whose <see cref="Agent.Index"/> is in the array.</summary>
        public void SetColumn(Name param, float[] values)
        {
            fixed (byte* name = Chart.Utf8(DmKind.Param, param))
            fixed (float* first = values)
                Native.dm_write_floats(Number, name, first, (nuint)values.Length).Check();
        }

        public void SetColumn(Name param, int[] values)
        {
            fixed (byte* name = Chart.Utf8(DmKind.Param, param))
            fixed (int* first = values)
                Native.dm_write_ints(Number, name, first, (nuint)values.Length).Check();
        }

        public void SetColumn(Name param, bool[] values)
        {
            fixed (byte* name = Chart.Utf8(DmKind.Param, param))
            fixed (bool* first = values)
                Native.dm_write_bools(Number, name, (byte*)first, (nuint)values.Length).Check();
        }

        public void Set(Agent agent, Name param, double value) => Set(agent.Bits, param, value);

        public void Set(Agent agent, Name param, bool value) => Set(agent.Bits, param, value ? 1 : 0);

        public double Get(Agent agent, Name param) => Get(agent.Bits, param);

        public void Answer(Agent agent, Name guard, bool answer) => Answer(agent.Bits, guard, answer);

        // To the library 0 is everyone, which an agent that was never set must not be taken for.
        public bool Send(Agent agent, Name message, Fields fields = default) => Send(agent.Bits == 0 ? 1 : agent.Bits, message, fields);

        public void Broadcast(Name message, Fields fields = default) => Send(0, message, fields);

        public bool ChangeState(Agent agent, Name state, bool force = false, bool reenter = false) => ChangeState(agent.Bits, state, force, reenter);

        public bool FinishTask(Agent agent, Name task, bool succeeded) => FinishTask(agent.Bits, task, succeeded);

        public bool IsIn(Agent agent, Name state) => IsIn(agent.Bits, state);

        public string[] Why(Agent agent, Name state) => Why(agent.Bits, state);

        public void GetClips(Agent agent, List<Playing> clips) => GetClips(agent.Bits, clips);

        public void GetAgents(List<Agent> agents) => Find(DmKind.State, default, agents);

        public void GetAgentsIn(Name state, List<Agent> agents) => Find(DmKind.State, state, agents);

        /// <summary>Fills a list with the agents whose trees are waiting for a task.</summary>
        public void GetAgentsRunning(Name task, List<Agent> agents) => Find(DmKind.Task, task, agents);

        public override void Reload(Chart chart)
        {
            // A crowd takes on even a chart in which some agents run into an endless loop.
            DmStatus status = Native.dm_reload(Number, chart.Handle.Number);
            Chart = chart;
            status.Check();
        }

        private void Find(DmKind kind, Name subject, List<Agent> agents)
        {
            nuint count = (nuint)found.Length;
            do
            {
                if ((int)count > found.Length) found = new ulong[2 * (int)count];
                nuint room = (nuint)found.Length;
                fixed (byte* name = Chart.Utf8(kind, subject))
                fixed (ulong* first = found)
                    (kind == DmKind.Task ? Native.dm_agents_running(Number, name, first, room, &count) : Native.dm_agents_in(Number, name, first, room, &count)).Check();
            }
            while ((int)count > found.Length);
            agents.Clear();
            for (int at = 0; at < (int)count; at++) agents.Add(new Agent(found[at]));
        }
    }
}
