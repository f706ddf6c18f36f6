//! The methods for which the JDK's Javadoc has laws. Inputs call them on objects that are nearly
//! alike, and in the order that a law speaks of.

crate::jvm::shared_enum! {
    /// A method of `Object` or of an interface of the JDK that has laws.
    pub enum LawMethod {
        Equals,
        HashCode,
        ToString,
        CompareTo,
        /// Of a `Comparator`.
        Compare,
        HasNext,
        Next,
        /// `size` or `isEmpty`, of a collection or a map.
        Size,
        /// `contains` of a collection, or `containsKey` of a map.
        Contains,
    }
}
