namespace Demeanor
{
    /// <summary>A clip to show.</summary>
    public readonly struct Playing
    {
        private readonly DmClip clip;

        internal Playing(DmClip clip, Chart chart) => (this.clip, Clip, Layer) = (clip, chart.Clips[clip.clip], chart.Layers[clip.layer]);

        public string Clip { get; }

        public string Layer { get; }

        /// <summary>The layer's position from the bottom.</summary>
        public int LayerIndex => clip.layer;

        /// <summary>Its share of the layer. A layer's weights add up to 1.</summary>
        public float Weight => clip.weight;

        /// <summary>The seconds into the clip.</summary>
        public float Time => clip.time;

        /// <summary>How much the layer counts as a whole.</summary>
        public float LayerWeight => clip.layer_weight;

        /// <summary>The weight that it is fading to.</summary>
        public float TargetWeight => clip.target_weight;

        /// <summary>The seconds until it is there.</summary>
        public float FadeLeft => clip.fade_left;
    }

    /// <summary>A value that states set for an animator.</summary>
    public readonly struct AnimatorValue
    {
        private readonly DmAnimatorValue value;

        internal AnimatorValue(string name, DmAnimatorValue value) => (Name, this.value) = (name, value);

        public string Name { get; }

        /// <summary>A bool is 0 or 1.</summary>
        public double Value => value.value;

        public bool IsBool => value.ty == DmType.Bool;

        public bool IsInt => value.ty == DmType.Int;
    }
}
