export { PublishingModule } from './publishing.module';
export { BoardListeners, type BoardEvent } from './board-listeners';
