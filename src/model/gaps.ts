/** The reasons why a scope may hold unseen names that some reader tells apart from the rest. */

/** A type declares that it has a member of any name. */
export const ANY_KEY = "an index signature";
/** It serves those who read the members of a module, and not the module's own code. */
export const MEMBER_HOOK = "`__getattr__`";
export const METACLASS = "a metaclass";
export const HOST_GLOBAL = "a global";
export const SYSTEM_NAME = "a system header or build flag";
export const OUTSIDE_NAMESPACE = "a part of the namespace outside the repository";
export const DERIVE = "a derive macro";
/** The scope is the text in a macro call, which the macro may rewrite. */
export const MACRO_TOKENS = "the macro around it";

/** A macro whose template holds the very name that is sought. */
export const NAMING_MACRO = "a macro that names it";
