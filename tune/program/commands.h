#ifndef TUNE_COMMANDS_H
#define TUNE_COMMANDS_H

/* The commands. argv[0] is the command's name; they return the exit status. */
int info_command(int argc, char **argv);
int multiply_command(int argc, char **argv);
int density_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int blocks_command(int argc, char **argv);
int latency_command(int argc, char **argv);
int shapes_command(int argc, char **argv);
int merge_command(int argc, char **argv);
int describe_command(int argc, char **argv);
int moves_command(int argc, char **argv);
int trial_command(int argc, char **argv);

#endif
