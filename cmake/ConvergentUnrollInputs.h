/* Adds the plugins and the tuning file to the output of -E, for ccache. */
#pragma clang system_header
#pragma convergent_unroll_inputs
